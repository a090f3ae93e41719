# SPDX-License-Identifier: GPL-2.0
"""Splits C and C++ sources into pieces, and prints them with some pieces left out.

It knows just enough syntax for the fixtures. Whoever leaves a piece out must try the result.
"""
from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

COMMENT = r"/\*.*?\*/|//[^\n]*"
TOKEN = re.compile(COMMENT + r"""|^\#(?:\\\n|[^\n])*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
                   r"|(?:\.|->)?[\w$]+|\S", re.S | re.M)
NAME = re.compile(r"[A-Za-z_][\w$]*")
KEYWORDS = {"return", "else", "do", "goto", "case", "__attribute__", "__asm__", "operator", "void",
            "int", "long", "char", "struct", "union", "enum", "volatile", "const", "namespace"}
Tokens = list[re.Match[str]]
# A file and a line in it.
Place = tuple[str, int]


@dataclass(eq=False)
class Piece:
    file: str
    start: int
    end: int
    text: str
    parent: Piece | None
    # function, definition, prototype, include, statement, local, member, or fixed.
    kind: str = "fixed"
    names: set[str] = field(default_factory=set)
    # Without those of its children. The name of a member has a dot before it.
    uses: set[str] = field(default_factory=set)
    children: list[Piece] = field(default_factory=list)

    def outwards(self) -> list[Piece]:
        return [self, *(self.parent.outwards() if self.parent else [])]


def depths(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """Each token's index, and how many brackets are open around it."""
    depth = 0
    for i, token in enumerate(tokens):
        depth -= token[0] in ")]}"
        yield i, depth
        depth += token[0] in "([{"


def split(tokens: Tokens, separator: str) -> Iterator[Tokens]:
    first = 0
    for i, depth in depths(tokens):
        word, following = tokens[i][0], tokens[i + 1] if i + 1 < len(tokens) else None
        gap = following.string[tokens[i].end():following.start()] if following else "\n"
        if not following or not depth and following[0] != "else" and (
                word == separator or word[0] == "#" and i == first or
                word == "}" and "\n" in gap or
                word == ")" and gap.endswith("\n") and following[0] != "{"):
            yield tokens[first:i + 1]
            first = i + 1


def declared(tokens: Tokens) -> set[str]:
    words = [token[0] for token in tokens]
    if words[0].isupper() and words[1:2] == ["("] and words[-1] == ")":
        return {words[2]}
    names = set(filter(NAME.fullmatch, words[1:])) if words[0] == "enum" and "{" in words else set()
    in_value = False
    for i, depth in depths(tokens[:-1]):
        in_value = words[i] == "=" or in_value and words[i] != "," if not depth else in_value
        if in_value or not NAME.fullmatch(words[i]) or words[i] in KEYWORDS:
            continue
        if depth == 1 and words[i + 1:i + 3] == [")", "("] and "{" not in words[:i]:
            return names | {words[i]}
        if not depth and words[i + 1] in "([=;,{:" and words[i + 1:i + 3] != [":", ":"]:
            names.add(words[i])
            if words[i + 1] == "(":
                break
    return names


def kind_of(words: list[str], within: str) -> str:
    if within == "list":
        return "statement" if words[0][0] in "{." else "fixed"
    if within == "members":
        return "member"
    if within == "body":
        if words[0] in ("return", "break", "continue"):
            return "fixed"
        declares = NAME.fullmatch(words[0]) and re.match(r"[\w*]|: :", " ".join(words[1:3]))
        return "local" if declares and words[0] not in ("do", "goto", "__asm__") else "statement"
    if words[0] == "namespace":
        return "fixed"
    if words[-2:] == [")", ";"] and not {"=", "alias", "ifunc", "__asm__"} & set(words):
        return "prototype"
    return "definition" if words[-1] == ";" else "function"


def parse(file: str, tokens: Tokens, within: str, parent: Piece | None) -> Iterator[Piece]:
    for item in split(tokens, "," if within == "list" else ";"):
        start, end, words = item[0].start(), item[-1].end(), [token[0] for token in item]
        piece = Piece(file, start, end, item[0].string[start:end], parent)
        if macro := re.match(r"#define (\w+)(.*)", words[0], re.S):
            piece.kind, piece.names = "definition", {macro[1]}
            words = TOKEN.findall(macro[2].replace("#", " "))
        elif words[0][0] == "#":
            piece.kind = "include" if re.match("#include <|#pragma", words[0]) else "fixed"
        else:
            piece.kind = kind_of(words, within)
            if words[0] == "return" and parent and parent.names == {"main"}:
                piece.kind = "statement"
            if piece.kind not in ("statement", "fixed"):
                piece.names = declared(item)
            if words[0] == "__asm__" and within == "top":
                piece.kind = "function"
                piece.names = set(re.findall(r'(?:"|\\n)(\w+):', piece.text))
            words = parse_braces(piece, item)
        # One word of a declaration is the name itself; a type may be called the same.
        piece.uses = {word.replace("->", ".") for word in words
                      if word not in piece.names or within != "top" and words.count(word) > 1}
        piece.uses |= set(re.findall(r'(?:alias|ifunc)\("(\w+)', piece.text))
        if file.endswith(".cc"):
            piece.uses |= {name.lstrip(".") for name in piece.uses}
        yield piece


def parse_braces(piece: Piece, tokens: Tokens) -> list[str]:
    """Gives the piece its children, and returns its own words."""
    own: list[str] = []
    opened = None
    for i, depth in depths(tokens):
        if opened is None:
            own.append(tokens[i][0])
            opened = i if own[-1] == "{" and not depth else None
        elif not depth:
            inner, opened = tokens[opened + 1:i], None
            within = ("top" if own[0] == "namespace" else
                      "body" if piece.kind == "function" else
                      "list" if {"=", "return"} & set(own[:1] + own[-2:]) else
                      "members" if {"struct", "union", "class"} & set(own[-3:]) else "body")
            if "\n" in piece.text and own[0] != "enum":
                piece.children += parse(piece.file, inner, within, piece)
            else:
                own += [token[0] for token in inner]
    return own


class Sources:
    def __init__(self, texts: dict[str, str]) -> None:
        self.texts = texts
        self.top: list[Piece] = []
        for file, text in texts.items():
            # A #line would spoil the numbering, and a cut is tried for only one arm of an #elif.
            if file.endswith((".c", ".h", ".cc")) and not re.search(r"\n#(line|elif)", text):
                tokens = [t for t in TOKEN.finditer(text) if not re.match(COMMENT, t[0], re.S)]
                self.top += parse(file, tokens, "top", None)
        self.pieces = list(self.walk(self.top, set()))
        self.parsed = {piece.file for piece in self.top}
        self.definitions = [piece for piece in self.pieces
                            if piece.kind in ("function", "definition", "prototype")]
        self.used = set().union(*(piece.uses for piece in self.pieces), *(
            NAME.findall(text) for file, text in texts.items() if file not in self.parsed))

    def walk(self, pieces: Iterable[Piece], without: set[Piece]) -> Iterator[Piece]:
        for piece in pieces:
            if piece not in without:
                yield piece
                yield from self.walk(piece.children, without)

    def uses(self, piece: Piece, without: set[Piece]) -> set[str]:
        return set().union(*(inner.uses for inner in self.walk([piece], without)))

    def is_entry(self, piece: Piece) -> bool:
        """Nothing names it, yet it may matter, as a constructor does."""
        return piece.kind == "function" and not piece.names & self.used or (
            piece.kind == "definition" and not piece.names)

    def with_unused(self, cut: set[Piece], roots: set[str]) -> set[Piece]:
        """The pieces in `cut`, and the definitions that nothing then needs."""
        unused = set(self.definitions) - cut
        names = roots.union(*(NAME.findall(text) for file, text in self.texts.items()
                              if file not in self.parsed))
        while needed := [p for p in unused if p.names & names or self.is_entry(p)]:
            unused -= set(needed)
            names = names.union(*(self.uses(piece, cut) for piece in needed))
        return cut | unused

    def is_unused(self, piece: Piece, without: set[Piece]) -> bool:
        """For a local variable or a member."""
        scope = self.top if piece.kind == "member" else piece.outwards()[-1:]
        names = {"." + name for name in piece.names} if piece.kind == "member" else piece.names
        if piece.file.endswith(".cc"):
            names = piece.names
        if not names:
            return bool(piece.children) and without >= set(piece.children)
        return not any(
            names & other.uses for other in self.walk(scope, without | {piece}))

    def way_to(self, roots: set[str]) -> set[str]:
        """The names by which main() comes to each of the roots, with the fewest others."""
        ways: dict[str, set[str]] = {}
        queue = [("main", {"main"})]
        defined = set().union(*(piece.names for piece in self.definitions))
        while queue:
            queue.sort(key=lambda way: (len(way[1] - roots), way[0]))
            name, way = queue.pop(0)
            if ways.setdefault(name, way) is way:
                queue += [(used, way | {used}) for piece in self.definitions if name in piece.names
                          for used in self.uses(piece, set()) & defined]
        return roots.union(*(ways.get(root, ()) for root in roots))

    def at(self, place: Place) -> list[Piece]:
        """The pieces that have some of that line."""
        text = self.texts.get(place[0], "")
        return [piece for piece in self.pieces if piece.file == place[0] and
                text.count("\n", 0, piece.start) < place[1] <= text.count("\n", 0, piece.end) + 1]

    def lines(self, file: str, without: set[Piece], whole: set[Piece]) -> list[tuple[Place, str]]:
        """What is left of a file. The `whole` pieces keep their comments and empty lines."""
        text = self.texts[file]
        spans = [(piece.start, piece.end) for piece in without if piece.file == file]
        kept = [range(piece.start, piece.end) for piece in whole - without if piece.file == file]
        if file in self.parsed:
            spans += [t.span() for t in TOKEN.finditer(text) if re.match(COMMENT, t[0], re.S) and
                      not any(t.start() in span for span in kept)]
        for start, end in spans:
            text = text[:start] + re.sub(r"[^\n]", "\0", text[start:end]) + text[end:]
        left: list[tuple[Place, str]] = []
        at = 0
        for number, line in enumerate(text.splitlines(), 1):
            stays = file not in self.parsed or any(at in span for span in kept)
            at += len(line) + 1
            line = re.sub(r"\0+ ?", "", line).rstrip()
            if line == "#endif":
                while left[-1:] and left[-1][1] == "#else":
                    left.pop()
            if line == "#endif" and left[-1:] and left[-1][1].startswith("#if"):
                left.pop()
            elif line or stays:
                left.append(((file, number), line))
        return left

    def render(self, without: set[Piece], whole: set[Piece],
               merge: bool) -> tuple[dict[str, str], dict[Place, Place]]:
        """The files that have something left, and where each line has gone.

        With `merge`, a header goes into the one file that includes it.
        """
        files = {file: self.lines(file, without, whole) for file in self.texts}
        for file in sorted(files, key=lambda file: not file.endswith(".c")):
            if file.endswith(".c") and all(line[:1] == "#" for _, line in files[file]):
                del files[file]
        # A header comes after the files that include it.
        for header in [file for file in reversed(files) if file.endswith(".h")]:
            users = [(lines, i) for lines in files.values() for i, (_, line) in enumerate(lines)
                     if line == f'#include "{header}"']
            if not files[header] or len(users) <= merge:
                content = files.pop(header)
                for lines, i in users:
                    lines[i:i + 1] = content
        return ({file: "".join(line + "\n" for _, line in lines) for file, lines in files.items()},
                {place: (file, number) for file, lines in files.items()
                 for number, (place, _) in enumerate(lines, 1)})
