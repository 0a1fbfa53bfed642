"""typescript.py FOLDER: writes the declarations that src/bindings/js needs.

native.ts has the types, and the layout of each struct, by which structs.ts reads and writes any of
them. glue.c has a function of each callback's type, since JavaScript cannot make a C function
pointer; it also has the compiler confirm the layouts. exports.txt tells the linker what to keep.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from headers import INCLUDES, Api, Member, Signature, Type, read_api, write
from headers import camel_case, pascal_case, shown_fields

# How DataView calls each type in wasm32, and its size.
PRIMITIVES = {
    "bool": ("bool", 1),
    "char": ("Uint8", 1),
    "uint8_t": ("Uint8", 1),
    "uint16_t": ("Uint16", 2),
    "int": ("Int32", 4),
    "int32_t": ("Int32", 4),
    "unsigned int": ("Uint32", 4),
    "uint32_t": ("Uint32", 4),
    "size_t": ("Uint32", 4),
    "int64_t": ("BigInt64", 8),
    "uint64_t": ("BigUint64", 8),
    "float": ("Float32", 4),
    "double": ("Float64", 8),
}


def enum_name(name: str) -> str:
    return f"Tx{pascal_case(name)}"


def value_type(api: Api, c: Type) -> str:
    if c.pointers:
        return f"Pointer<'{c.base}'>" if c.pointers == 1 and c.base.startswith("tx_") else "Pointer"
    if c.base in api.enums:
        return enum_name(c.base)
    if c.base == "void":
        return "void"
    kind = PRIMITIVES[c.base][0]
    return "boolean | number" if kind == "bool" else "bigint" if "Big" in kind else "number"


def declare_signature(api: Api, name: str, result: str, parameters: list[Member]) -> str:
    listed = (f"${camel_case(each.name)}: {value_type(api, each.type)}" for each in parameters)
    return f"  {name}({', '.join(listed)}): {result};"


def field_kind(api: Api, c: Type) -> tuple[str, str, int, int]:
    """How structs.ts reads a field of this type, the type that it gives, its size and alignment."""
    if c.is_text:
        return "'text'", "string", 4, 4
    if c.pointers:
        return "'Uint32'", value_type(api, c), 4, 4
    if c.base in api.enums:
        return enum_name(c.base), f"keyof typeof {enum_name(c.base)}", 4, 4
    if c.base in api.structs:
        _, size, alignment = lay_out(api, c.base)
        if c.count:
            return "'address'", f"Pointer<'{c.base}'>", size * c.count, alignment
        return f"'{c.base}'", f"Structs['{c.base}']", size, alignment
    kind, size = PRIMITIVES[c.base]
    if c.count and c.base == "char":
        return "'chars'", "string", c.count, 1
    if c.count:
        return "'address'", "Pointer", size * c.count, size
    return f"'{kind}'", "boolean" if kind == "bool" else value_type(api, c), size, size


def lay_out(api: Api, struct: str) -> tuple[dict[str, int], int, int]:
    """The offsets of a struct's fields, its size and its alignment."""
    offsets, end, widest = {}, 0, 1
    for member in api.structs[struct]:
        _, _, size, alignment = field_kind(api, member.type)
        offsets[member.name] = end + -end % alignment
        end, widest = offsets[member.name] + size, max(widest, alignment)
    return offsets, end + -end % widest, widest


def declare_structs(api: Api) -> Iterator[str]:
    yield "export interface Structs {"
    for name in api.structs:
        yield f"  {name}: {{"
        for member in shown_fields(api.structs[name]):
            yield f"    /** {member.comment} */" * bool(member.comment)
            shown = field_kind(api, member.type.pointee if member.count else member.type)[1]
            yield f"    {camel_case(member.name)}: {shown}{'[]' * bool(member.count)};"
        yield "  };"
    yield "}\nexport const LAYOUTS = {"
    for name in api.structs:
        offsets, size, _ = lay_out(api, name)
        yield f"  {name}: {{ size: {size}, fields: {{"
        for member in shown_fields(api.structs[name]):
            kind, _, step, _ = field_kind(api, member.type.pointee if member.count else member.type)
            entry = f"offset: {offsets[member.name]}, kind: {kind}"
            entry += f", length: {offsets[member.length]}" if member.length else ""
            entry += f", count: {offsets[member.count]}, step: {step}" if member.count else ""
            yield f"    {camel_case(member.name)}: {{ {entry} }},"
        yield "  } },"
    yield "} as const;"


def declare_all(api: Api) -> Iterator[str]:
    yield "/** An address in the module's memory, where 0 is NULL. */"
    yield "export type Pointer<To = any> = number & { readonly to?: To };"
    yield from (f"export const {name} = {value};" for name, value in api.constants.items())
    for name, members in api.enums.items():
        listed = (f"{camel_case('_'.join(each.words))} = {each.value}" for each in members)
        yield f"export enum {enum_name(name)} {{ {', '.join(listed)} }}"
    yield from declare_structs(api)
    yield "/** Each callback of the API, without its `user` parameter. */"
    yield "export interface Callbacks {"
    for name, each in api.callbacks.items():
        yield declare_signature(api, name, value_type(api, each.result), each.parameters[1:])
    yield "}\nexport const CALLBACK_RESULTS = {"
    yield from (f"  {name}: '{each.result.base}'," for name, each in api.callbacks.items())
    yield "} as const;\nexport interface Functions {"
    for name, each in api.functions.items():
        result = value_type(api, each.result).removeprefix("boolean | ")
        yield declare_signature(api, name, result, each.parameters)
    yield "}"


def import_callback(name: str, callback: Signature) -> Iterator[str]:
    types = [each.type.spelling for each in callback.parameters]
    if types[:1] != ["void *"]:
        sys.exit(f"The first parameter of {name} must be its `user` pointer.")
    yield f'__attribute__((import_module("host"), import_name("{name}")))'
    yield f"{callback.result.spelling} js_{name}({', '.join(types)});"
    yield f'__attribute__((export_name("{name}"))) void *address_of_{name}(void)'
    yield f"{{ return (void *)js_{name}; }}"


def define_glue(api: Api) -> Iterator[str]:
    yield INCLUDES
    for name, callback in api.callbacks.items():
        yield from import_callback(name, callback)
    for name in api.structs:
        offsets, size, _ = lay_out(api, name)
        places = "".join(f" && offsetof({name}, {each}) == {at}" for each, at in offsets.items())
        yield f'_Static_assert(sizeof({name}) == {size}{places}, "see native.ts");'


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    used = read_api(Path("src/bindings/js/src").rglob("*.ts"))
    write(folder / "native.ts", filter(None, declare_all(used)))
    write(folder / "glue.c", define_glue(used))
    write(folder / "exports.txt", used.functions)
