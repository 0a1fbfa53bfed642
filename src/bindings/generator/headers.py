"""Reads the public headers through clang, for the writers of each binding's declarations.

A binding gets every enum and constant, the functions that its source names, and the structs,
callbacks and freeing functions that those lead to. So to call a function is to have it declared.
"""

import json
import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Node = dict[str, Any]
HEADERS = sorted(Path("include/trigex").glob("*.h"))
INCLUDES = "".join(f'#include "trigex/{header.name}"\n' for header in HEADERS)

# The structs that a host fills in, and the library only reads.
INPUTS = {"tx_config", "tx_host", "tx_services", "tx_test_plan", "tx_timeline_plan"}
# The functions to which a host may give NULL for a text. For any other that is a mistake.
TAKE_NULL_TEXTS = {"tx_test_maker_add_pack", "tx_timeline_expect"}


@dataclass
class Type:
    spelling: str  # "const tx_part *"
    base: str  # "tx_part"
    pointers: int
    count: int  # of the elements, if it is an array

    @property
    def is_text(self) -> bool:
        return self.spelling == "const char *"

    @property
    def is_text_list(self) -> bool:
        return self.spelling == "const char *const *"

    @property
    def pointee(self) -> "Type":
        return parse_type(self.spelling[:-1].rstrip().removesuffix("const"))

    @property
    def is_input_bytes(self) -> bool:
        return self.is_text or self.spelling == "const void *"


@dataclass
class Member:
    """A struct's field or a function's parameter."""

    name: str
    type: Type
    comment: str = ""
    length: str = ""  # the next member, if that has the length of this one's text or bytes
    count: str = ""  # the next member, if that has the number of items that this one points to


@dataclass
class Signature:
    result: Type
    parameters: list[Member]


@dataclass
class Enumerator:
    words: list[str]  # without those that all of its enum start with
    value: int
    comment: str


@dataclass
class Api:
    constants: dict[str, str] = field(default_factory=dict)  # whole numbers and quoted texts
    enums: dict[str, list[Enumerator]] = field(default_factory=dict)
    structs: dict[str, list[Member]] = field(default_factory=dict)
    # A struct's own callback is named for its place: tx_host_special.
    callbacks: dict[str, Signature] = field(default_factory=dict)
    functions: dict[str, Signature] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)


def pair_with_sizes(members: list[Member]) -> list[Member]:
    """Notes which texts and arrays are followed by their size."""
    for member, after in zip(members, members[1:]):
        if member.type.is_input_bytes:
            is_length = after.name.endswith("length") and not after.type.pointers
            member.length = after.name if is_length else ""
        elif member.type.pointers and "const" in member.type.spelling and not after.type.pointers:
            member.count = after.name if after.name.endswith("count") else ""
    return members


def shown(members: list[Member]) -> list[Member]:
    """A binding's texts and arrays know their own size, so it needs no member for that."""
    hidden = {member.length or member.count for member in members}
    return [member for member in members if member.name not in hidden]


def keeps_callback(function: str) -> bool:
    """Whether it calls its callback after it has returned, and so needs a lasting `user`."""
    return function.endswith("_new") or function.startswith("tx_bind")


def camel_case(name: str) -> str:
    first, *rest = name.lower().removeprefix("tx_").split("_")
    return first + "".join(word.capitalize() for word in rest)


def pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.lower().removeprefix("tx_").split("_"))


def parse_type(spelling: str) -> Type:
    spelling = re.sub(r"\b_Bool\b", "bool", spelling.strip())
    words = [word for word in re.findall(r"[a-z]\w*", spelling) if word not in ("const", "struct")]
    count = re.search(r"\[(\d+)\]", spelling)
    return Type(spelling, " ".join(words), spelling.count("*"), int(count[1]) if count else 0)


def parse_signature(spelling: str) -> Signature:
    """Takes a function's type, or a pointer's to one. Clang gives no names of parameters there."""
    result, parameters = spelling.replace("(*)", "", 1).removesuffix(")").split("(", 1)
    types = [] if parameters == "void" else parameters.split(",")
    members = [Member(f"arg{index}", parse_type(each)) for index, each in enumerate(types)]
    return Signature(parse_type(result), members)


def children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child.get("kind") == kind]


def descendants(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from descendants(node.get("inner", []))


def comment_of(node: Node) -> str:
    pieces = (each.get("text", "") for each in descendants(children(node, "FullComment")))
    return " ".join("".join(pieces).split())


def read_enum(node: Node) -> list[Enumerator]:
    constants = children(node, "EnumConstantDecl")
    names = [constant["name"].lower().split("_") for constant in constants]
    shared = len(os.path.commonprefix([name[:-1] for name in names]))
    enumerators: list[Enumerator] = []
    for constant, name in zip(constants, names):
        given = [each["value"] for each in descendants([constant]) if "value" in each]
        value = int(given[0]) if given else enumerators[-1].value + 1 if enumerators else 0
        enumerators.append(Enumerator(name[shared:], value, comment_of(constant)))
    return enumerators


def read_struct(api: Api, node: Node) -> list[Member]:
    members: list[Member] = []
    for each in children(node, "FieldDecl"):
        name, spelling = each["name"], each["type"]["qualType"]
        if each.get("isBitfield") or node["tagUsed"] == "union":
            spelling = "a union or bit field"  # which no writer knows, so a use of it is refused
        if "(*)" in spelling:
            api.callbacks[f"{node['name']}_{name}"] = parse_signature(spelling)
            spelling = f"{node['name']}_{name} *"
        members.append(Member(name, parse_type(spelling), comment_of(each)))
    return pair_with_sizes(members)


def read_declaration(api: Api, node: Node) -> None:
    name, kind = node["name"], node["kind"]
    api.comments[name] = api.comments.get(name) or comment_of(node)
    if kind == "EnumDecl":
        api.enums[name] = read_enum(node)
    elif kind == "RecordDecl" and node.get("completeDefinition"):
        api.structs[name] = read_struct(api, node)
    elif kind == "TypedefDecl" and children(node, "FunctionProtoType"):
        api.callbacks[name] = parse_signature(node["type"]["qualType"])
    elif kind == "FunctionDecl" and node.get("storageClass") != "static":
        api.functions[name] = parse_signature(node["type"]["qualType"])
        for parameter, each in zip(api.functions[name].parameters, children(node, "ParmVarDecl")):
            parameter.name = each.get("name", parameter.name)
        pair_with_sizes(api.functions[name].parameters)


def run_clang(*options: str) -> str:
    command = [os.environ.get("CLANG", "clang"), "-std=c11", "-Iinclude", *options, "-xc", "-"]
    return subprocess.check_output(command, input=INCLUDES, encoding="utf-8")


def read_headers() -> Api:
    api = Api()
    tree = run_clang("-fsyntax-only", "-fparse-all-comments", "-Xclang", "-ast-dump=json")
    for node in json.loads(tree)["inner"]:
        if node.get("name", "").startswith("tx_"):
            read_declaration(api, node)
    macros = re.findall(r'^#define (TX_\w+) (\d+|".*")$', run_clang("-E", "-dM"), re.MULTILINE)
    api.constants = dict(sorted(macros))
    return api


def names_in(sources: Iterable[Path]) -> set[str]:
    """The names of the C API in a binding's code, apart from its comments."""
    code = "".join(source.read_text(encoding="utf-8") for source in sources)
    return set(re.findall(r"\btx_\w+", re.sub(r"//.*|/\*[\s\S]*?\*/", "", code)))


def read_api(sources: Iterable[Path]) -> Api:
    """What the binding with these source files needs of the headers."""
    api = read_headers()
    needed: set[str] = set()
    waiting = names_in(sources)
    while waiting:
        name = waiting.pop()
        needed.add(name)
        types = [member.type for member in api.structs.get(name, [])]
        if signature := api.functions.get(name) or api.callbacks.get(name):
            types = [signature.result] + [member.type for member in signature.parameters]
        waiting |= {each.base + end for each in types for end in ("", "_free")} - needed
    api.structs = {name: each for name, each in api.structs.items() if name in needed}
    api.callbacks = {name: each for name, each in api.callbacks.items() if name in needed}
    api.functions = {name: each for name, each in api.functions.items() if name in needed}
    return api


def write(path: Path, lines: Iterable[str]) -> None:
    """Leaves a file alone if it is up to date, so that nothing is rebuilt for it."""
    text = "\n".join(["// Generated from include/trigex by src/bindings/generator.", *lines, ""])
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
