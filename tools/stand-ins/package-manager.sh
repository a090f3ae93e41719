#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A mock of apt-get, apt-cache, dpkg-query, dnf, rpm, zypper or pacman, whichever a link to it is called.
# It offers every package but those in $MOCK_ABSENT, and those in $MOCK_BUILDER only with dnf's CRB
# repository. It installs all that it is asked for or nothing, by adding them to the file $MOCK_INSTALLED.
set -eu
command=${0##*/} names='' absent="${MOCK_ABSENT:-} ${MOCK_BUILDER:-}"
touch "$MOCK_INSTALLED"
if [ "$command" = dpkg-query ]; then
	exec sed 's/.*/installed &, /' "$MOCK_INSTALLED"
fi
for word; do
	case $word in
	install | show | list | search | update | refresh | repolist | -S | -Si | -Sy | -T) command=$word ;;
	--enablerepo=crb) absent=${MOCK_ABSENT:-} ;;
	-* | *=*) ;;
	*) names="$names $word" ;;
	esac
done

case $command in
update | refresh | -Sy) ;;
repolist) [ -z "${MOCK_BUILDER:-}" ] || printf '%s\n' 'repo id' 'crb-debuginfo Debug' 'crb CRB' ;;
rpm | -T) grep -qFx -e "${names# }" "$MOCK_INSTALLED" ;;
install | -S | show | list | search | -Si)
	for name in $names; do
		case " $absent " in *" $name "*) echo "no package $name" >&2 && exit 1 ;; esac
	done
	for name in $names; do
		case $command in install | -S) echo "$name" >>"$MOCK_INSTALLED" ;; *) echo "Package: $name" ;; esac
	done
	;;
*) echo "the mock does not know: $command $*" >&2 && exit 2 ;;
esac
