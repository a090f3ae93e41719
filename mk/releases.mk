# SPDX-License-Identifier: GPL-2.0
# The suite in chroots of Debian's releases: docs/systems.md.
RELEASES ?= trixie sid

check-releases: | output
	@OUTPUT=$(OUT) CHECKS=$(call quote,$(if $(filter CHECKS,$(GLOBS)),$(CHECKS))) \
		tools/matrix.sh releases $(RELEASES) -- $(ARGS)

INNER_OUTPUTS += releases/*
.PHONY: check-releases
