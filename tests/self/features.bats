#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# What the harness learns by asking perf, and what follows from it.
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

# A perf with version $1, report options $2, and the build options NAME:STATE that follow.
perf_with() {
	stub_perf <<-END
		case \$1 in
		--version) echo perf version $1 ;;
		--list-cmds) echo record script probe trace ;;
		report) echo --input $2 && exit 130 ;;
		version) for o in ${*:3}; do printf '%22s: [ %-3s ]  # X\n' \${o%:*} \${o#*:}; done ;;
		esac
	END
}

@test "the back ends follow from the build options and the settings" {
	perf_with 6.1.5 '' dwarf:on libunwind:on libdw-dwarf-unwind:on libbfd:on
	run "$RUN" placement.gcc-O0.functions
	has_line '^# perf: 6.1.5 \([^;]*$'
	has_line 'features: libelf dwarf lzma libtraceevent trace$'
	has_line 'default first: unwind-libunwind$'
	has_line 'default first: lines-libbfd$'
	perf_with 7.2-1.el11 '--unwind-style --addr2line-style' dwarf:on libunwind:on libLLVM:on
	run "$RUN" placement.gcc-O0.functions
	has_line '^# perf: .*all its known faults apply'
	has_line 'default first: unwind-libdw unwind-libunwind$'
	has_line 'default first: lines-libdw lines-llvm lines-addr2line$'
	perf_with 5.10.1 ''
	run -0 "$BUILD/self/specimen" specimen.good.first
	has_line '^# perf: .*older than 6.1'
	lacks_line "perf's features"
}

@test "a feature that is not built in is a skip, and one that does not work is a failure" {
	need_uprobes
	perf_with 6.8 '' libtraceevent:OFF
	run -4 "$RUN" inet_pton.script.fp.named
	has_line '# SKIP perf was built without libtraceevent$'
	perf_with 6.8 '' libtraceevent:on
	run -1 "$RUN" inet_pton.script.fp.named
	has_line '^not ok 1 inet_pton'
}

@test "a perf that cannot start is an error, but only in the cases that need it" {
	stub_perf <<<'echo "libfoo.so: cannot open" >&2; exit 127'
	run -1 "$RUN" placement.gcc-O0.absent
	has_line '^# \| perf cannot start: .*libfoo.so'
	has_line '^# \| key: harness.error$'
	run -0 "$BUILD/self/specimen" specimen.good.first
}
