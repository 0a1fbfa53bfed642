"""csharp.py FILE: writes the declarations that src/bindings/dotnet needs.

An enum or a struct is internal unless PUBLIC names it. A struct tx_x becomes NativeX, whose texts,
flags and sizes read as string, bool and int. A public one also becomes a plain class with a copy of
each field, in which a part is a PackPart and an attribute is its name. A span in a source becomes a
Start and a Length in chars. An inner struct tx_x becomes the class X.
"""

import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path

from headers import Api, Member, Signature, Type, read_api, write
from headers import camel_case, pascal_case, shown_fields

PUBLIC = {
    "tx_aura": "Aura",
    "tx_completion": "Completion",
    "tx_drawing": "Drawing",
    "tx_limit": "Limit",
    "tx_meaning": "Meaning",
    "tx_mode": "Mode",
    "tx_not_run": "NotRun",
    "tx_part_kind": "PartKind",
    "tx_pull_outcome": "PullOutcome",
    "tx_read_kind": "ReadKind",
    "tx_report_type": "ReportType",
    "tx_repository": "Repository",
    "tx_review_summary": "ReviewSummary",
    "tx_row": "Row",
    "tx_row_change": "RowChange",
    "tx_segment": "Segment",
    "tx_status": "ErrorCode",
    "tx_store": "Store",
    "tx_sweep_value": "SweepValue",
    "tx_syntax": "Syntax",
    "tx_test_failure": "TestFailure",
    "tx_test_group": "TestGroup",
    "tx_test_pack": "TestPack",
    "tx_test_run": "TestRun",
    "tx_test_summary": "TestSummary",
    "tx_timeline_player": "TimelinePlayer",
    "tx_timeline_pull": "TimelinePull",
    "tx_timeline_summary": "TimelineSummary",
    "tx_topic_kind": "TopicKind",
    "tx_type": "ResultKind",
    "tx_world_change": "WorldChanges",
}
PRIMITIVES = {
    "void": "void",
    "bool": "byte",
    "char": "byte",
    "int": "int",
    "unsigned int": "uint",
    "uint8_t": "byte",
    "uint16_t": "ushort",
    "int32_t": "int",
    "uint32_t": "uint",
    "int64_t": "long",
    "uint64_t": "ulong",
    "size_t": "nuint",
    "float": "float",
    "double": "double",
}
AS_BYTE = "MarshalAs(UnmanagedType.U1)"


def name_of(api: Api, name: str) -> str:
    is_public_enum = name in api.enums and name in PUBLIC
    return PUBLIC[name] if is_public_enum else f"Native{pascal_case(name)}"


def raw_type(api: Api, c: Type) -> str:
    """The type with C's own layout. A pointer to something opaque is an IntPtr."""
    if c.base in api.enums or c.base in api.structs:
        return name_of(api, c.base) + "*" * c.pointers
    if c.pointers and (c.base == "void" or c.base not in PRIMITIVES):
        return "IntPtr" + "*" * (c.pointers - 1)
    return PRIMITIVES[c.base] + "*" * c.pointers


def handle_of(api: Api, c: Type) -> str:
    """Whatever can be freed has a SafeHandle, which keeps it alive during a call."""
    has_handle = c.pointers == 1 and f"{c.base}_free" in api.functions
    return f"{pascal_case(c.base)}Handle" if has_handle else ""


def summary(comment: str) -> str:
    sentence = comment[:1].upper() + comment[1:] + "." * (not comment.endswith("."))
    return f"/// <summary>{escape(sentence, quote=False)}</summary>" if comment else ""


def declare_enum(api: Api, name: str) -> Iterator[str]:
    yield summary(api.comments[name])
    yield "[Flags]" * name_of(api, name).endswith("Changes")
    yield f"{'public' if name in PUBLIC else 'internal'} enum {name_of(api, name)} {{"
    for each in api.enums[name]:
        member = pascal_case("_".join(each.words))
        if name == "tx_status":
            member = member.removeprefix("Error").replace("Ok", "None")
        yield summary(each.comment)
        yield f"    {member} = {each.value},"
    yield "}"


def declare_field(api: Api, member: Member) -> Iterator[str]:
    c, name = member.type, pascal_case(member.name)
    raw = raw_type(api, c)
    stored = f"{name}Raw"
    if c.count and c.base == "char":
        yield f"public fixed byte {stored}[{c.count}];"
        yield f"public string {name} {{"
        yield f"    get {{ fixed (byte* text = {stored}) return Utf8.Decode(text); }} }}"
    elif c.count:
        yield f"public fixed {raw} {name}[{c.count}];"
    elif c.is_text:
        length = f", {pascal_case(member.length)}Raw" if member.length else ""
        yield f"public byte* {stored};"
        yield f"public string {name} => {stored} == null ? null : Utf8.Decode({stored}{length});"
    elif c.spelling == "bool":
        yield f"private byte {stored};"
        yield f"public bool {name} {{ get => {stored} != 0;"
        yield f"    set => {stored} = Convert.ToByte(value); }}"
    elif c.spelling == "size_t":
        yield f"public nuint {stored}; public int {name} => (int){stored};"
    elif c.base in api.callbacks:
        yield f"private IntPtr {stored};"
        yield f"public {name_of(api, c.base)} {name} {{"
        yield f"    set => {stored} = Callback.Pointer(value); }}"
    else:
        yield f"public {raw} {name};"


def declare_struct(api: Api, name: str) -> Iterator[str]:
    yield f"internal unsafe struct {name_of(api, name)} {{"
    for member in api.structs[name]:
        yield from (f"    {line}" for line in declare_field(api, member))
    yield "}"


def copy_of(api: Api, member: Member) -> tuple[str, str]:
    """The type of a plain class's property, and the expression that gives its value."""
    c, stored = member.type, f"native->{pascal_case(member.name)}"
    item = pascal_case(c.base)
    if member.count:
        count = f"(int)native->{pascal_case(member.count)}"
        each = f"new {item}(each, packs)" if c.base in api.structs else "*each"
        item = PRIMITIVES.get(c.base, item)
        if c.pointee.is_text:
            item, stored, each = "string", f"(IntPtr*){stored}", "Utf8.Decode((byte*)*each)"
        return f"IReadOnlyList<{item}>", f"Callback.Copy({stored}, {count}, each => {each})"
    if c.base == "tx_part":
        return "PackPart", f"Trigex.Pack.PartAt(packs, {stored})"
    if c.base == "tx_topic":
        return "Topic", f"Reference.At({stored})"
    if c.base == "tx_attribute":
        return "string", f"{stored} == null ? null : {stored}->Name"
    if c.base in api.structs:
        address = stored if c.pointers else f"&{stored}"
        return item, f"{address} == null ? null : new({address}, packs)"
    if member.name == "start":
        return "int", f"Utf8.ToIndex(source, {stored})"
    if member.name == "end":
        return "int", f"Utf8.ToIndex(source, {stored}) - Start"
    if member.name in ("message", "hint"):
        return "string", f"Messages.Translate({stored})"
    plain = {"const char *": "string", "bool": "bool", "size_t": "int"}
    return plain.get(c.spelling) or raw_type(api, c), stored


def declare_class(api: Api, name: str) -> Iterator[str]:
    members = shown_fields(api.structs[name])
    names = ["Length" if each.name == "end" else pascal_case(each.name) for each in members]
    copies = [copy_of(api, each) for each in members]
    yield summary(api.comments[name])
    yield f"public sealed unsafe partial class {PUBLIC[name]} {{"
    yield f"    internal {PUBLIC[name]}({name_of(api, name)}* native,"
    yield "        List<Pack> packs = null, string source = null) {"
    yield from (f"        {each} = {value};" for each, (_, value) in zip(names, copies))
    yield "    }"
    for member, each, (kind, _) in zip(members, names, copies):
        yield summary(member.comment)
        yield f"    public {kind} {each} {{ get; }}"
    yield "}"


def declare_signature(head: str, result: str, name: str, types: list[str], of: Signature) -> str:
    marshalled = [f"[{AS_BYTE}] bool" if each == "bool" else each for each in types]
    names = (f"@{camel_case(each.name)}" for each in of.parameters)
    parameters = ", ".join(" ".join(each) for each in zip(marshalled, names))
    attribute = f"[return: {AS_BYTE}] " if result == "bool" else ""
    return f"{attribute}{head} {result} {name}({parameters});"


def value_type(api: Api, c: Type) -> str:
    return "bool" if c.spelling == "bool" else raw_type(api, c)


def declare_callback(api: Api, name: str) -> Iterator[str]:
    callback = api.callbacks[name]
    types = [value_type(api, each.type) for each in callback.parameters]
    result = value_type(api, callback.result)
    yield "[UnmanagedFunctionPointer(CallingConvention.Cdecl)]"
    yield declare_signature("internal unsafe delegate", result, name_of(api, name), types, callback)


def declare_function(api: Api, name: str) -> Iterator[str]:
    """A function that takes text or bytes is declared for arrays, and again for pointers."""

    def parameter_type(c: Type, bytes_type: str) -> str:
        if c.base in api.callbacks:
            return name_of(api, c.base)
        handle = "" if name.endswith("_free") else handle_of(api, c)
        return bytes_type if c.is_input_bytes else handle or value_type(api, c)

    function = api.functions[name]
    is_owned = bool({"new", "read", "compile", "copy"} & set(name.split("_")))
    result = (is_owned and handle_of(api, function.result)) or value_type(api, function.result)
    takes_bytes = any(each.type.is_input_bytes for each in function.parameters)
    for bytes_type in ["byte[]", "byte*"][: 1 + takes_bytes]:
        types = [parameter_type(each.type, bytes_type) for each in function.parameters]
        yield "    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]"
        yield "    " + declare_signature("public static extern", result, name, types, function)


def declare_handle(name: str) -> Iterator[str]:
    handle = f"{pascal_case(name)}Handle"
    yield f"internal sealed partial class {handle} : Handle {{"
    yield "    /// <summary>NULL, which a SafeHandle parameter cannot otherwise be.</summary>"
    yield f"    public static readonly {handle} None = new();"
    yield f"    protected override void Free() => Native.{name}_free(handle);"
    yield "}"


def declare_all(api: Api) -> Iterator[str]:
    yield "// <auto-generated/>\n#pragma warning disable CS0649, CS1591"
    yield "using System;\nusing System.Collections.Generic;"
    yield "using System.Runtime.InteropServices;\nusing Trigex.Interop;"
    yield "namespace Trigex {"
    for name in PUBLIC:
        yield from declare_enum(api, name) if name in api.enums else declare_class(api, name)
    yield "}\nnamespace Trigex.Interop {"
    for name in api.enums:
        yield from [] if name in PUBLIC else declare_enum(api, name)
    for name in api.structs:
        yield from declare_struct(api, name)
    for name in api.functions:
        yield from declare_handle(name.removesuffix("_free")) if name.endswith("_free") else []
    for name in api.callbacks:
        yield from declare_callback(api, name)
    yield "[System.Security.SuppressUnmanagedCodeSecurity]\ninternal static unsafe class Native {"
    yield '    public const string Library = "trigex";'
    for name, value in api.constants.items():
        yield f"    public const {'int' if value.isdigit() else 'string'} {name} = {value};"
    for name in api.functions:
        yield from declare_function(api, name)
    yield "}\n}"


if __name__ == "__main__":
    sources = Path("src/bindings/dotnet").rglob("*.cs")
    write(Path(sys.argv[1]), filter(None, declare_all(read_api(sources))))
