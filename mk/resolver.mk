# SPDX-License-Identifier: GPL-2.0
# bench/resolver.sh times this helper of the self-tests.
bench: $(OUT)/self/resolve
