# SPDX-License-Identifier: GPL-2.0
# Checks that includes point down. A part of lib/ may include its own headers and those of a lower
# layer; parts that share a layer do not include each other. "." is lib/*.[ch].
BEGIN {
	count = split("base; arch frames; binary; record; harness perf; command; fixture; observe; " \
		      "callchain probe run; .",
		      layers, ";")
	for (i = 1; i <= count; i++)
		for (j = split(layers[i], parts, " "); j; j--)
			layer[parts[j]] = i
}

function part_of(path) {
	return sub("/.*", "", path) ? path : "."
}

function complain(text) {
	print FILENAME ":" FNR ": " text >"/dev/stderr"
	failed = 1
}

FNR == 1 {
	here = part_of(substr(FILENAME, length("lib/") + 1))
	if (!(here in layer))
		complain("lib/" here " has no layer in mk/includes.awk")
}

/^[ \t]*#[ \t]*include/ && here in layer {
	split($0, words, /["<>]/)
	there = part_of(words[2])
	if (/</ && (there == "." ? words[2] != "probetest.h" : !(there in layer)))
		next
	if (!(there in layer) || words[2] ~ /\.\./)
		complain("name " words[2] " by its path in lib")
	else if (there != here && layer[there] >= layer[here])
		complain("lib/" here " may not include " words[2])
}

END {
	exit failed
}
