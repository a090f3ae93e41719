# SPDX-License-Identifier: GPL-2.0
# For tests of the build itself: each starts in a checkout that has our makefiles and scripts, but
# only empty programs, and so builds in a moment.
# shellcheck shell=bash
# shellcheck source=tests/self/common.bash
source "${BASH_SOURCE[0]%/*}/common.bash"
unset DESTDIR PREFIX INSTALL_PATH RUNS OUTPUT O ROWS ARGS CC SANITIZE CHECKS
export KDIR=$BATS_FILE_TMPDIR

setup() {
	mkdir -p "$TMP"/co/{lib/base,tests,tools,fixtures/module}
	cd "$TOP" || return
	cp -R --parents Makefile VERSION mk/*.{sh,awk} mk/{variables,compiler,fixtures,install,module,guest}.mk \
		fixtures/*.sh fixtures/module/build.sh tests/known-faults run_tests.sh config settings \
		tools/{package.sh,packages,setup.sh} tools/guest/common.sh "$TMP/co"
	cd "$TMP/co" || return
	# No headers, so no module.
	touch "$KDIR"/{Makefile,.config}
	echo 'extern int nothing;' >lib/base/nothing.c
	for file in tests/data.c fixtures/one.c; do
		echo 'int main(void) { return 0; }' >"$file"
	done
	cat >tools/runner.c <<-'END'
		#include <stdio.h>
		int main(int argc, char **argv) { while (--argc) printf("[%s]", *++argv); }
	END
	echo 'row gcc plain -O0' >fixtures/builds
	printf 'one\t*\tone.c\n' >fixtures/one.programs
}

# mine FILE...: makes files of the user's.
mine() {
	for file; do
		mkdir -p -- "$(dirname -- "$file")"
		echo mine >"$file"
	done
}

still_mine() {
	for file; do
		[ "$(cat -- "$file")" = mine ] || return
	done
}
