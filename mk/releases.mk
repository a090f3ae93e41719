# SPDX-License-Identifier: GPL-2.0
# The suite in chroots of Debian's releases, and on stand-ins for other distributions: docs/systems.md.
RELEASES ?= trixie sid
STAND_INS ?= fedora rhel ubuntu arch opensuse

check-releases: | output
	@OUTPUT=$(OUT) CHECKS=$(call quote,$(if $(filter CHECKS,$(GLOBS)),$(CHECKS))) \
		tools/matrix.sh releases $(RELEASES) -- $(ARGS)

check-stand-ins: | output
	@OUTPUT=$(OUT) tools/matrix.sh stand-ins $(STAND_INS) -- $(ARGS)

INNER_OUTPUTS += releases/* stand-ins/*
.PHONY: check-releases check-stand-ins
