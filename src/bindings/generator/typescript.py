"""typescript.py FOLDER: writes the declarations that src/bindings/js needs.

native.ts has the types, a function that reads each struct as a plain object, and a method for each
C function that takes JavaScript's own values. For example,

    tx_status tx_set(tx_state *, tx_store, const char *name, const char *text, size_t, tx_error *)

becomes tx_set(state, store, name, text). It lends the texts to C for the call, and passes the one
error of library.ts. Arrays, structs and callbacks are lent likewise.

glue.c has a function of each callback's type, since JavaScript cannot make a C function pointer; it
also has the compiler confirm the layouts. exports.txt tells the linker what to keep.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from headers import INCLUDES, INPUTS, TAKE_NULL_TEXTS, Api, Member, Signature, Type, read_api, write
from headers import camel_case, keeps_callback, pascal_case, shown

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


def declare_parameters(api: Api, parameters: list[Member]) -> str:
    return ", ".join(f"${each.name}: {value_type(api, each.type)}" for each in parameters)


# ---- Structs ----


def size_of(api: Api, c: Type) -> tuple[int, int]:
    """The size and the alignment."""
    if c.pointers or c.base in api.enums:
        return 4, 4
    if c.base in api.structs:
        _, size, alignment = lay_out(api, c.base)
    else:
        size = alignment = PRIMITIVES[c.base][1]
    return size * (c.count or 1), alignment


def lay_out(api: Api, struct: str) -> tuple[dict[str, int], int, int]:
    """The offsets of a struct's fields, its size and its alignment."""
    offsets, end, widest = {}, 0, 1
    for member in api.structs[struct]:
        size, alignment = size_of(api, member.type)
        offsets[member.name] = end + -end % alignment
        end, widest = offsets[member.name] + size, max(widest, alignment)
    return offsets, end + -end % widest, widest


def read_value(api: Api, c: Type, at: str) -> tuple[str, str]:
    """The type that a value of C has in a plain object, and the expression that reads it."""
    word = f"library.word({at})"
    if c.is_text:
        return "string", f"library.text({word})"
    if c.pointers:
        return value_type(api, c), word
    if c.count:
        return ("string", f"library.text({at})") if c.base == "char" else ("Pointer", at)
    if c.base in api.enums:
        names = f"keyof typeof {enum_name(c.base)}"
        return names, f"{enum_name(c.base)}[{word}] as {names}"
    if c.base in api.structs:
        return f"Structs['{c.base}']", f"READERS.{c.base}(library, {at})"
    if c.base == "bool":
        return "boolean", f"library.bytes[{at}] !== 0"
    return value_type(api, c), f"library.view.get{PRIMITIVES[c.base][0]}({at}, true)"


def read_field(api: Api, member: Member, offsets: dict[str, int]) -> tuple[str, str]:
    at = f"at + {offsets[member.name]}"
    if not (size := member.length or member.count):
        return read_value(api, member.type, at)
    span = f"library.word({at}), library.word(at + {offsets[size]})"
    if member.length:
        return "string", f"library.text({span})"
    item, read = read_value(api, member.type.pointee, "at")
    step = size_of(api, member.type.pointee)[0]
    return f"{item}[]", f"library.list({span}, {step}, (at) => {read})"


def write_value(api: Api, c: Type, at: str, value: str) -> tuple[str, str]:
    """The type that a value is given as, and the statement that writes it."""
    if c.base in api.structs and not c.pointers:
        return f"Fields['{c.base}']", f"WRITERS.{c.base}(library, {at}, {value})"
    if c.is_text:
        given, value = "string | Pointer", f"library.lendField({value})"
    elif c.base in api.callbacks:  # whose handler is found through the struct's `user`
        given, value = "unknown", f"{value} ? library.raw.{c.base}() : 0"
    elif c.base in INPUTS:
        given, value = lend_array(api, c, f"[{value}]")
    elif c.base in api.enums:
        given, value = f"keyof typeof {enum_name(c.base)}", f"{enum_name(c.base)}[{value}]"
    elif c.pointers:
        given = value_type(api, c)
    elif c.base == "bool":
        return "boolean", f"library.bytes[{at}] = Number({value})"
    else:
        return "number", f"library.view.set{PRIMITIVES[c.base][0]}({at}, {value}, true)"
    return given, f"library.setWord({at}, {value})"


def lend_array(api: Api, pointer: Type, items: str) -> tuple[str, str]:
    """The type of an item, and the expression that lends the items to C."""
    item, statement = write_value(api, pointer.pointee, "at", "item")
    size = size_of(api, pointer.pointee)[0]
    return item, f"library.lendArray({items}, {size}, (at, item) => {statement})"


def declare_structs(api: Api) -> Iterator[str]:
    types, readers = ["export interface Structs {"], []
    for name in api.structs:
        offsets = lay_out(api, name)[0]
        types.append(f"  {name}: {{")
        readers.append(f"  {name}: (library, at) => ({{")
        for member in shown(api.structs[name]):
            kind, read = read_field(api, member, offsets)
            types.append(f"    /** {member.comment} */" * bool(member.comment))
            types.append(f"    {camel_case(member.name)}: {kind};")
            readers.append(f"    {camel_case(member.name)}: {read},")
        types.append("  };")
        readers.append("  }),")
    yield from types
    yield "}\n/** An enum reads as its member's name, and a NULL text as undefined. */"
    yield "export const READERS: {"
    yield "  [S in keyof Structs]: (library: Library, at: Pointer) => Structs[S]"
    yield "} = {"
    yield from readers
    yield "};\nexport const LAYOUTS = {"
    for name in api.structs:
        offsets, size, _ = lay_out(api, name)
        listed = ", ".join(f"{camel_case(each)}: {at}" for each, at in offsets.items())
        yield f"  {name}: {{ size: {size}, offsets: {{ {listed} }} }},"
    yield "} as const;"


def declare_writers(api: Api) -> Iterator[str]:
    """For the structs that functions take from the host. A field that is left out is zero."""
    parameters = (each for function in api.functions.values() for each in function.parameters)
    arrays = {each.type.base for each in parameters if each.count}
    types, writers = ["export interface Fields {"], ["const WRITERS = {"]
    for name in filter((INPUTS | arrays).__contains__, api.structs):
        offsets = lay_out(api, name)[0]
        types.append(f"  {name}: {{")
        writers.append(f"  {name}(library: Library, at: Pointer, fields: Fields['{name}']) {{")
        for member in api.structs[name]:
            value = f"fields.{camel_case(member.name)}"
            kind, statement = write_value(api, member.type, f"at + {offsets[member.name]}", value)
            types.append(f"    {camel_case(member.name)}?: {kind};")
            writers.append(f"    if ({value} !== undefined) {statement};")
        types.append("  };")
        writers.append("  },")
    yield from [*types, "}", *writers, "};"]


# ---- Functions ----


def pass_argument(api: Api, function: str, parameter: Member, handlers: str) -> tuple[str, str]:
    """The type that a method takes for a parameter, or none, and what it then gives to C."""
    c, name = parameter.type, f"${parameter.name}"
    if c.spelling == "tx_error *":
        return "", "library.error"
    if parameter.length:
        is_file = parameter.name == "bytes"
        lend = "lendFile" if is_file else "lendText"
        return "FileContent" if is_file else "string", f"library.{lend}({name}), library.lentSize"
    if c.is_text and function in TAKE_NULL_TEXTS:
        return "string | undefined", f"library.lendField({name} ?? 0)"
    if c.is_text:
        return "string", f"library.lendName({name})"
    if parameter.count or c.is_text_list:
        item, lend = lend_array(api, c, name if parameter.count else f"[...{name}, 0]")
        return f"readonly ({item})[]", lend + f", {name}.length" * bool(parameter.count)
    if c.base in INPUTS:
        return lend_array(api, c, f"[{name}]")
    if handlers and c.base in api.callbacks:
        return f"Callbacks['{c.base}'] | undefined", f"{name} ? raw.{c.base}() : 0"
    if handlers and parameter.name == "user":
        return "", f"library.lendHandlers({{ {handlers} }})"
    return value_type(api, c), name


def define_method(api: Api, name: str) -> Iterator[str]:
    function = api.functions[name]
    parameters = shown(function.parameters)
    callbacks = [each for each in parameters if each.type.base in api.callbacks]
    callbacks = [] if keeps_callback(name) else callbacks
    handlers = ", ".join(f"{each.type.base}: ${each.name}" for each in callbacks)
    passed = [pass_argument(api, name, each, handlers) for each in parameters]
    taken = [f"${each.name}: {kind}" for each, (kind, _) in zip(parameters, passed) if kind]
    call = f"raw.{name}({', '.join(argument for _, argument in passed)})"
    if function.result.is_text:
        call = f"library.text({call})"
    yield f"  {name}({', '.join(taken)}) {{"
    yield "    const { library } = this, { raw } = library;"
    if "library.lend" in call:
        yield "    const loans = library.loanCount;"
        yield f"    try {{ return {call}; }} finally {{ library.endLoans(loans); }}"
    else:
        yield f"    return {call};"
    yield "  }"


def declare_functions(api: Api) -> Iterator[str]:
    yield "/** Each callback of the API, without its `user` parameter. */"
    yield "export interface Callbacks {"
    for name, each in api.callbacks.items():
        parameters = declare_parameters(api, each.parameters[1:])
        yield f"  {name}({parameters}): {value_type(api, each.result)};"
    yield "}\nexport const CALLBACK_RESULTS = {"
    yield from (f"  {name}: '{each.result.base}'," for name, each in api.callbacks.items())
    yield "} as const;"
    yield "/** Under the name of each callback type is a function that gives its pointer. */"
    yield "export interface Exports {"
    yield from (f"  {name}(): Pointer<'{name}'>;" for name in api.callbacks)
    for name, each in api.functions.items():
        result = value_type(api, each.result).removeprefix("boolean | ")
        yield f"  {name}({declare_parameters(api, each.parameters)}): {result};"
    yield "}\nexport class Functions {"
    yield "  constructor(private readonly library: Library) {}"
    for name in api.functions:
        yield from define_method(api, name)
    yield "}"


def declare_all(api: Api) -> Iterator[str]:
    yield "import type { Library } from './library.js';"
    yield "import type { FileContent } from './types.js';"
    yield "/** An address in the module's memory, where 0 is NULL. */"
    yield "export type Pointer<To = any> = number & { readonly to?: To };"
    yield from (f"export const {name} = {value};" for name, value in api.constants.items())
    for name, members in api.enums.items():
        listed = (f"{camel_case('_'.join(each.words))} = {each.value}" for each in members)
        yield f"export enum {enum_name(name)} {{ {', '.join(listed)} }}"
    yield from declare_structs(api)
    yield from declare_writers(api)
    yield from declare_functions(api)


# ---- The glue ----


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
