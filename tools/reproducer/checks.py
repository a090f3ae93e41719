# SPDX-License-Identifier: GPL-2.0
"""For each kind of finding, the ways to judge perf's answer. The best comes first."""
from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from chains import chain_scripts, workload
from recipe import Impossible, quote
from script import Check, Script, address

# The tests that go by perf's exit status: each in shell, and a right perf's status.
ALIVE = "! died && ! grep -qE ': runtime error: |Sanitizer:' errors"
ENDINGS = {
    "survives": (ALIVE, 0),
    "succeeds": ('[ "$status" = 0 ]', 0),
    "refuses": ('[ "$status" != 0 ] && ! died', 1),
    "prints_no_error": ("""[ "$status" != 0 ] || ! grep -qiE 'error|fail|bug|fatal' errors""", 0),
}
SAID = '{ cat answer errors | sed 20q; echo "(exit status $status)"; } | sed "s|$dir/||g" >got'
POINT_OPTIONS = ("-D", "-V", "-a", "--add", "--definition")


def parts_of(script: Script) -> dict[str, list[str]]:
    return {part[0]: part[1:] for part in script.recipe.all("part")}


def reads(script: Script) -> list[str]:
    return ["our_probes >answer"] if "kernel_definitions" in parts_of(script) else []


def ending(script: Script, test: str) -> Check:
    shell, status = ENDINGS[test]
    return Check([f"echo {quote(script.recipe.text('right'))} >expected", SAID,
                  '[ "$status" = 0 ] || control'], shell, "", status, judges_status=True)


def regex(globs: list[str]) -> str:
    return "|".join(re.sub(r"[][\\.^$+?(){}|]", r"\\\g<0>", glob).replace("*", ".*")
                    for glob in globs)


def counts(script: Script, tests: list[list[str]]) -> Check:
    """So many lines fit some patterns. The right answer is made of those patterns."""
    parts, shell = parts_of(script), []
    ideal: list[str] = []
    for test, count, *globs in tests:
        shell.append(f'[ "$(grep -cxE -e {quote(regex(globs))} got)" '
                     f"{'-ge' if test == 'at_least' else '-le'} {count} ]")
        if test == "at_least":
            ideal += [globs[0].replace("*", "x")] * (int(count) - ideal.count(globs[0]))
    pick = """sed "s|$dir/||g" answer | awk '{ $1 = $1; print }'"""
    if script.calls[-1][0]:
        pick = pick.replace("answer", "answer errors")
    if "events" in parts:
        pick = "event_names <answer"
        ideal = [("r:" if "%" in line else "p:") + line.replace(":", "/").replace("%return", "")
                 for line in ideal]
    if "headers" in parts:
        pick = """grep -oE "$id:[[:alnum:]_]+" answer"""
        ideal = [script.recipe.id + ":x" for _ in ideal]
    right = quote(*script.recipe.text("right").splitlines())
    return Check([f"{pick} >got", f"printf '%s\\n' {right} >expected"], " && ".join(shell),
                 "".join(line + "\n" for line in ideal),
                 reads=reads(script) + [f"cp {file} answer" for file in parts.get("headers", [])],
                 about=" ".join(sum(tests, [])))


def location_checks(script: Script, test: str, path: str, places: list[str]) -> Iterator[Check]:
    """perf must probe one of the places, or nothing but those. Each is SYMBOL[#N]+OFFSET."""
    recipe, symbols = script.recipe, quote(script.symbols(path))
    (event,) = parts_of(script).get("definitions_of", [""])
    function, line = recipe.one("source") or ("", "")
    by_nm = list(dict.fromkeys(address(symbols, place) for place in places))
    starts = [address(symbols, place) for place in places if place.endswith("+0x0")]

    def offsets(*commands: str) -> str:
        joined = commands[0] if len(commands) == 1 else f"{{ {'; '.join(commands)}; }}"
        return f"{joined} | offsets {symbols}"

    # Without #N, a name stands for the first of its symbols.
    exact = offsets(*(command if "|" in command else command + " | sed q" for command in by_nm))
    by_gdb = f"breakpoints {symbols} {quote(line or function)}"
    hosts = list(dict.fromkeys(re.split("[#+]", place)[0] for place in places))
    # These hold for any compiler, and `exact` only then.
    portable = len(starts) == len(places) or bool(re.search(r"\+\w+$", recipe.text("point")))
    ways = ([offsets(*by_nm), exact] if portable else
            [offsets(f"line_table {symbols} {quote(line)}")] if line else
            [offsets(by_gdb, *starts)] if function else [])
    if not portable and ways:
        # In another function, the tool may name a place that no right perf would take.
        in_hosts = f"{ways[0]} | grep -wF {' '.join('-e ' + quote(host) for host in hosts)}"
        ways.insert(0 if recipe.text("key").startswith("probe.missed") else 1, in_hosts)
        ways += [offsets(f"{by_gdb} | sed -n {n}p") for n in (1, 2, 3) if len(places) == 1]
    right, *found = ([line for line in block.split("\n") if line] for block in "\n".join(
        script.ask("; echo =; ".join([exact, *ways]))).split("="))
    ways = [way for way, lines in zip(ways, found) if set(right) <= set(lines)]
    pick = f"grep -E {quote(f'/{event}(_[^ ]*)? ')} answer | probed" if event else "probed <answer"
    if not reads(script) and sum(word in POINT_OPTIONS for word in script.calls[-1][1]) == 1:
        pick = "probed <answer"
    refused = recipe.text("key").startswith("probe.refused")
    for way in dict.fromkeys(ways + [exact] * (not refused)) if right else []:
        follows = portable or way != exact
        yield Check(
            [way + ' | grep . >expected || skip "the tools do not find the place"',
             f"{pick} >got", *(['[ "$status" = 0 ] || { control; cp errors got; }'] * refused)],
            '[ "$status" = 0 ] && ' * refused + (
                "grep -qwFf got expected" if test == "probes_one_of" else
                "! cut -d ' ' -f 1 expected | grep -qvxFf - got"),
            "".join(f"p:group/{event or 'event'} {path}:{line.split()[0]}\n" for line in right),
            reads=reads(script), judges_status=refused, follows=follows,
            about=" ".join([line, *([] if refused and not starts else places)]),
            pinned=[] if follows else hosts)


def value_check(script: Script, name: str, fetch: str, value: str) -> Check:
    """The program prints what it had."""
    traced = "trace" in script.calls[-1][1]
    return Check([f"grep -F {quote(f' fetch={fetch} ')} {'printed' if traced else 'output'} | "
                  "sed 's/.* is=//' | grep . >expected || skip 'the program prints no value'",
                  f"cat answer errors | values {quote(name)} >got"],
                 "[ -s got ] && " * (not script.recipe.one("may-refuse")) +
                 "! grep -qvxFf expected got", f"{name}={value}\n",
                 reads=["cp answer printed"] * traced, follows=True)


def with_point(script: Script) -> Script:
    """Of the probe points in the last call, only the one that matters stays."""
    point, (status, words) = script.recipe.text("point"), script.calls[-1]
    others = [i for i, word in enumerate(words[:-1]) if word in ("-D", "-V")]
    ours = [i for i in others if re.fullmatch(rf"(\w+=)?{re.escape(point)}", words[i + 1])]
    drop = {j for i in others if ours and i != ours[0] for j in (i, i + 1)}
    kept = [word for i, word in enumerate(words) if i not in drop]
    return replace(script, calls=[*script.calls[:-1], (status, kept)])


def with_named_events(script: Script, text: str) -> Script:
    """Of the events that a call adds, only those that the text names stay, if it names any."""
    def pruned(words: list[str]) -> list[str]:
        added = [i for i, word in enumerate(words[:-1]) if word == "-a"]
        others = [i for i in added if words[i + 1].split("=")[0] + " " not in text]
        drop = {j for i in others if others != added for j in (i, i + 1)}
        return [word for i, word in enumerate(words) if i not in drop]

    return replace(script, calls=[(status, pruned(words)) for status, words in script.calls])


def with_each_fetch(script: Script, wanted: str = "") -> Iterator[Script]:
    """With one argument at a time in place of a list of them; and last as it is."""
    for n, (status, words) in enumerate(script.calls):
        for i, word in enumerate(words[1:], 1):
            point, *fetches = word.split(" ")
            for fetch in fetches if words[i - 1] in POINT_OPTIONS and len(fetches) > 1 else []:
                if wanted in ("", fetch):
                    call = (status, [*words[:i], f"{point} {fetch}", *words[i + 1:]])
                    yield replace(script, calls=[*script.calls[:n], call, *script.calls[n + 1:]])
    yield script


def without_numbers(script: Script) -> Script:
    """A function's size or offset in a probe point becomes a command."""
    def compute(word: str, symbols: str) -> str:
        if beyond := re.fullmatch(r"(.*=)?(\w+)\+(\w+)", word):
            size = f"size {symbols} {beyond[2]}"
            more = int(beyond[3], 0) - int(next(iter(script.ask(size)), 1 << 60))
            shell = f"$(($({size}) + {more}))" if more else f"$({size})"
            return f'{beyond[1] or ""}{beyond[2]}+\0"{shell}"\0' if more >= 0 else word
        if raw := re.fullmatch(r"(.*=)?(0x\w+)", word):
            for line in script.ask(f"nm {symbols} | sed -n 's/ [tT] .*//p' | sed s/^/0x/ | "
                                   f"offsets {symbols}"):
                if line.split()[0] == raw[2]:
                    return (f'{raw[1] or ""}\0"$({address(symbols, line.split()[1])} | '
                            f"offsets {symbols} | cut -d ' ' -f 1)\"\0")
        return word

    return replace(script, calls=[(status, [
        compute(word, quote(script.symbols(words[words.index("-x") + 1])))
        if "-x" in words[:-1] and words[i - 1] in POINT_OPTIONS else word
        for i, word in enumerate(words)]) for status, words in script.calls])


def one_probe_missed(script: Script, check: Check) -> Script:
    """For samples that are missing: one probe and one argument, and the kernel counts the hits."""
    words, start = workload(script)
    hits = """awk -v dir="$dir/" 'index($1, dir) && $3 { print $3, "samples" }' """
    return replace(script, uprobes=[script.uprobes[0][:3]], calls=[
        (status, [w for w in words[:start + 2] if w != "./linger"] if call is words else call)
        for status, call in script.calls], check=replace(check, follows=True, about="", commands=[
            check.commands[0], hits + '"${events%/*}/uprobe_profile" | grep . >expected || '
            'skip "the probe is never hit"'],
        test='''[ "$(wc -l <got)" -ge "$(cut -d ' ' -f 1 expected)" ]'''))


def scripts(script: Script) -> Iterator[Script]:
    for each in with_checks(script):
        each.check.pinned += [place.split("+")[0] for probe in each.uprobes for place in probe[2:]
                              if "+" in place and not place.endswith("+0x0")]
        yield each


def with_checks(script: Script) -> Iterator[Script]:
    tests, parts = script.recipe.all("test"), parts_of(script)
    test, *words = tests[0]
    script = without_numbers(with_point(script))
    if "ask" in parts:
        script = replace(script, calls=[*script.calls, (0, parts["ask"])])
    if test == "chain":
        yield from chain_scripts(script, int(words[0]), words[1:])
    elif test in ("probes_one_of", "probes_only"):
        for check in location_checks(script, test, words[0], words[1:]):
            yield replace(script, check=check)
        if script.recipe.text("key").startswith("probe.refused"):
            yield replace(script, check=ending(script, "succeeds"))
    elif test == "value":
        for each in with_each_fetch(script, words[1]):
            yield replace(each, check=value_check(each, *words))
    elif test in ENDINGS:
        for each in with_each_fetch(script) if test != "refuses" else [script]:
            yield replace(each, check=ending(each, test))
    elif test == "lines_are":
        each_once = [["at_least", str(words.count(word)), *word.split("|")]
                     for word in dict.fromkeys(words)]
        yield replace(script, check=counts(script, [*each_once, ["at_most", str(len(words)), "*"]]))
    elif test in ("at_least", "at_most"):
        if "headers" in parts and test == "at_least" and script.uprobes:
            yield one_probe_missed(script, counts(script, tests))
        if "--list" in script.calls[-1][1]:
            yield replace(with_named_events(script, " ".join(words)), check=counts(script, tests))
        yield replace(script, check=counts(script, tests))
    else:
        raise Impossible(f"the recipe has the unknown test '{test}'")
