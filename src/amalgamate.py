#!/usr/bin/env python3
"""Joins the library into one C file: amalgamate.py -IFOLDER... SOURCE... >trigex.c

The private headers come first, once each, and then the sources. A header is repeated within a
source if it has no guard, or if it tests a macro which that source defines. Where a file declares
a name that is taken by then, the name gets the file's own as a suffix, there and in its includers.
"""

import re
import sys
from collections.abc import Iterator, Set
from pathlib import Path

PREAMBLE = """\
/* The trigex library in one file, made from its sources. Keep the folder trigex/ beside it.
 *
 * It needs only libc and libm. To add a library, define its switch as 1 and link with it. */
#ifndef TX_HAVE_PCRE2
#define TX_HAVE_PCRE2 0 /* regexes */
#endif
#ifndef TX_HAVE_UTF8PROC
#define TX_HAVE_UTF8PROC 0 /* upper and lower case beyond ASCII */
#endif
#ifndef TX_HAVE_EXPAT
#define TX_HAVE_EXPAT 0 /* packs */
#endif
#ifndef TX_HAVE_JANSSON
#define TX_HAVE_JANSSON 0 /* state files */
#endif

/* These need compiler flags for single files. */
#define TX_HAVE_SLEEF 0
#define TX_HAVE_X86_KERNELS 0

#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

/* Without fused multiply-adds, every target rounds alike. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#endif
"""

INCLUDE = re.compile(r'^#include "(.+?)".*\n', re.M)
DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)", re.M)
CONDITION = re.compile(r"^#(?:if|elif).*", re.M)
GUARD = re.compile(r"^#ifndef (\w+_H)\n#define \1$", re.M)
DROPPED = re.compile(r"^#(line|define _POSIX_C_SOURCE) .*\n", re.M)
STRUCT = re.compile(r"struct (\w+) {")
DIRECTIVE = re.compile(r"^[ \t]*#(?:\\\n|.)*", re.M)
PASTED_PREFIX = re.compile(r"static [\w *]*?\b([a-z]\w*_)##")
TOKEN = re.compile(
    r"""/\*.*?\*/|//[^\n]*|\#include[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|->|\S""", re.S
)
TAGS = ("struct", "union", "enum")

Suffixes = dict[str, str]  # what to append to a name


class Token:
    """A word or sign of C, with its neighbours and the brackets that are open around it."""

    def __init__(self, match: re.Match[str], before: list[str], after: str, within: list[str]):
        self.text, self.end = match[0], match.end()
        self.before, self.after, self.within = before, after, within

    def is_declarator_in(self, scope: list[str]) -> bool:
        if self.within == scope + ["("]:
            return self.before[-2:] == ["(", "*"] and self.after == ")"
        return self.within == scope and self.after in "([=;,:" and self.before[-1] != "="

    def is_file_scope_name(self) -> bool:
        is_tag = self.before[-1] in TAGS and self.after == "{"
        is_constant = self.within[-1:] == ["enum"] and self.before[-1] in "{,"
        return (is_tag or is_constant) and "{" not in self.within or self.is_declarator_in([])

    def is_defined_by_macro(self) -> bool:
        """As `half` is by FUNCTION(half, a / 2) at file scope."""
        is_first = self.within == ["("] and self.before[-1] == "(" and self.after in ",)"
        return is_first and self.before[-2].isupper() and self.text.islower()

    def is_member(self) -> bool:
        scope = self.within[:-1] if self.within[-1:] == ["("] else self.within
        is_declared = scope[-1:] in (["struct"], ["union"]) and self.is_declarator_in(scope)
        is_offset = self.before[-4] == "offsetof" and self.before[-1] == ","
        return self.before[-1] in (".", "->") or is_declared or is_offset


def identifiers(text: str) -> Iterator[Token]:
    matches = [match for match in TOKEN.finditer(text) if match[0][:2] not in ("/*", "//")]
    words = [";"] * 4 + [match[0] for match in matches] + [";"]
    within: list[str] = []
    for at, match in enumerate(matches):
        before = words[at : at + 4]
        if match[0] in ("(", "[", "{"):
            tags = [word for word in before[-2:] if word in TAGS and match[0] == "{"]
            within = within + (tags or [match[0]])
        elif match[0] in (")", "]", "}"):
            within = within[:-1]
        elif match[0].isidentifier():
            yield Token(match, before, words[at + 5], within)


def declared_names(text: str, macros: set[str]) -> set[str]:
    """All but the tx_ functions and tables that the sources share, which are unique."""
    code = DIRECTIVE.sub("", re.sub(r"/\*.*?\*/", "", text, flags=re.S))
    names = set()
    is_private = False
    for token in identifiers(code):
        if not token.within and token.before[-1] in ";}" and token.after != ";":
            is_private = False
        is_private = is_private or token.text in ("static", "typedef", *TAGS)
        is_name = token.is_file_scope_name() or token.is_defined_by_macro()
        if is_name and (is_private or not token.text.startswith("tx_")):
            names.add(token.text)
    return {name for name in names - macros if not name.startswith("_")}


def renamed(text: str, suffixes: Suffixes) -> str:
    pieces: list[str] = []
    start = 0
    for token in identifiers(text) if suffixes else ():
        if token.text in suffixes and not token.is_member():
            pieces += text[start : token.end], suffixes[token.text]
            start = token.end
    return "".join(pieces) + text[start:]


class Amalgam:
    def __init__(self, folders: list[Path]):
        self.folders = folders
        self.headers: list[str] = []  # each after those that it needs
        self.suffixes: dict[str, Suffixes] = {}  # for each header, what its users must rename too
        public = "".join(p.read_text("utf-8") for f in folders for p in f.glob("trigex/*.h"))
        self.macros = set(DEFINE.findall(public))
        self.taken = declared_names(public, self.macros) - set(re.findall(r"struct (\w+)", public))

    def read(self, name: str) -> str:
        return next(f / name for f in self.folders if (f / name).exists()).read_text("utf-8")

    def share(self, name: str) -> Suffixes:
        if name not in self.suffixes:
            suffixes: Suffixes = {}
            text = f'#include "{name}"\n'
            if not name.startswith("trigex/"):
                text = self.place(Path(name), self.expand(self.read(name), suffixes), suffixes)
                self.macros |= set(DEFINE.findall(text))
            self.headers.append(text)
            self.suffixes[name] = suffixes
        return self.suffixes[name]

    def expand(self, text: str, suffixes: Suffixes, switches: Set[str] = frozenset()) -> str:
        """Resolves the includes, and adds their renamings to `suffixes`."""

        def replace(include: re.Match[str]) -> str:
            header = self.read(include[1])
            tested = set(re.findall(r"\w+", " ".join(CONDITION.findall(header))))
            if include[1].startswith("trigex/") or GUARD.search(header) and not tested & switches:
                suffixes.update(self.share(include[1]))
                return ""
            return self.expand(header, suffixes, switches)

        return INCLUDE.sub(replace, DROPPED.sub("", text))

    def place(self, path: Path, text: str, suffixes: Suffixes) -> str:
        """Renames what would clash with the files before it."""
        suffix = f"_{path.parent.name}_{path.stem}"
        macros = set(DEFINE.findall(text))
        # A struct that is only mentioned is the one that another file defines.
        mentioned = set(re.findall(r"struct (\w+)", text)) - set(STRUCT.findall(text))
        names = declared_names(text, self.macros) - mentioned
        clashes = (names | macros) & self.taken | macros & self.macros
        suffixes.update(dict.fromkeys(clashes, suffix))
        text = renamed(text, suffixes)

        prefixes = set(PASTED_PREFIX.findall(text))  # such as the op_ of op_##ADD
        for prefix in prefixes & self.taken:
            text = re.sub(rf"\b{prefix}(?=##|[A-Z])", f"{prefix[:-1]}{suffix}_", text)
        self.taken |= names - macros | prefixes
        return f"\n/* ==== {path.parent.name}/{path.name} ==== */\n\n{text}\n"

    def join(self, paths: list[Path]) -> Iterator[str]:
        sources = []
        for path in paths:
            text = path.read_text("utf-8")
            suffixes: Suffixes = {}
            sources.append((path, self.expand(text, suffixes, set(DEFINE.findall(text))), suffixes))
        yield from (PREAMBLE, *self.headers)
        for source in sources:
            text = self.place(*source)
            yield text
            yield from (f"#undef {macro}\n" for macro in sorted(set(DEFINE.findall(text))))


def main(arguments: list[str]) -> None:
    folders = [Path(word[2:]) for word in arguments if word.startswith("-I")]
    paths = [Path(word) for word in arguments if not word.startswith("-I")]
    sys.stdout.buffer.write("".join(Amalgam(folders).join(paths)).encode())


if __name__ == "__main__":
    main(sys.argv[1:])
