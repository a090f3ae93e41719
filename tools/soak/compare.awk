# SPDX-License-Identifier: GPL-2.0
# Reads the numbered lines of repeat.sh, saves each run as $KEPT/N.tap, and compares the verdicts.

function keep(name, line, path) {
	path = ENVIRON["KEPT"] "/" name
	if (path != open_path)
		close(open_path)
	open_path = path
	print line >>path
}

function count(name, verdict, run) {
	if (!(name in kinds))
		names[++nr_names] = name
	if (!times[name, verdict]++) {
		verdicts[name, ++kinds[name]] = verdict
		first[name, verdict] = run
	}
	seen[name, run] = 1
}

# Why the run cannot be believed, or "".
function flaw(run) {
	if (!(run in status))
		return "was cut short"
	if (!planned[run])
		return "had no cases (status " status[run] ")" (run in said ? ": " said[run] : "")
	if (results[run] != planned[run] || status[run] !~ /^(0|1|4|125)$/)
		return "was cut short (status " status[run] ", " (results[run] + 0) " of " planned[run] " results)"
	return run in bailed ? "failed as a whole:" bailed[run] : ""
}

function tally(name, k, verdict, text) {
	for (k = 1; k <= kinds[name]; k++) {
		verdict = verdicts[name, k]
		text = text (k > 1 ? ", " : "") times[name, verdict] " " verdict \
			" (first in run " first[name, verdict] ")"
	}
	return text
}

# What guest.sh says of a guest that died.
!/^[0-9]+ / {
	keep("guest.log", $0)
	next
}

{
	begun = $1 + 0
	sub(/^[0-9]+ /, "")
	keep(begun ".tap", $0)
}

/^1\.\.[0-9]/ { planned[begun] = substr($1, 4) + 0 }
/^Bail out!/ { bailed[begun] = substr($0, 10) }
/^# exit status / { status[begun] = $4 }
/^[^#]/ && !(begun in said) { said[begun] = $0 }

/^not ok [0-9]/ {
	results[begun]++
	count($4, "not ok", begun)
}

/^ok [0-9]/ {
	results[begun]++
	count($3, $4 != "#" ? "pass" : $5 == "SKIP" ? "SKIP" : substr($0, index($0, "#") + 2), begun)
}

END {
	for (run = 1; run <= begun; run++) {
		if (flaw(run)) {
			print "run " run " " flaw(run)
			continue
		}
		whole++
		for (i = 1; i <= nr_names; i++)
			if (!((names[i], run) in seen))
				count(names[i], "absent", run)
	}
	if (begun < runs)
		print "only " (begun + 0) " of " runs " runs began"
	for (i = 1; i <= nr_names; i++) {
		name = names[i]
		if (kinds[name] > 1) {
			print "varied: " name ": " tally(name)
			varied++
		} else if (verdicts[name, 1] == "not ok") {
			print "failed in every run: " name
			failed++
		} else if (verdicts[name, 1] == "SKIP") {
			skipped++
		}
	}
	printf "%d whole runs of %d cases: %d varied, %d always failed, %d always skipped\n",
		whole, nr_names, varied, failed, skipped
	exit varied || whole != runs
}
