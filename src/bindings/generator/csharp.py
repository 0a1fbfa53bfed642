"""csharp.py FILE: writes the declarations that src/bindings/dotnet needs.

An enum or a struct is internal unless PUBLIC names it. A struct tx_x becomes NativeX, whose texts,
flags and sizes read as string, bool and int. A public one also becomes a plain class with a copy of
each field, in which a part is a PackPart and an attribute is its name. A span in a source becomes a
Start and a Length in chars. An inner struct tx_x becomes the class X. The binding's own part of the
class may add to it, in Finish().

A function is declared as it is in C, and again for .NET's own values. For example,

    tx_status tx_set(tx_state *, tx_store, const char *name, const char *text, size_t, tx_error *)

also becomes void tx_set(state, store, name, text), which takes strings and throws the error.
"""

import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path

from headers import INPUTS, TAKE_NULL_TEXTS, Api, Member, Signature, Type, read_api, write
from headers import camel_case, keeps_callback, pascal_case, shown

PUBLIC = {
    "tx_aura": "Aura",
    "tx_completion": "Completion",
    "tx_drawing": "Drawing",
    "tx_limit": "Limit",
    "tx_meaning": "Meaning",
    "tx_mode": "Mode",
    "tx_not_run": "NotRun",
    "tx_pack_finding": "PackFinding",
    "tx_part_kind": "PartKind",
    "tx_pull_outcome": "PullOutcome",
    "tx_read": "Read",
    "tx_read_kind": "ReadKind",
    "tx_report": "Report",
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
    "tx_test_plan": "TestPlan",
    "tx_test_run": "TestRun",
    "tx_test_summary": "TestSummary",
    "tx_timeline_plan": "TimelinePlan",
    "tx_timeline_player": "TimelinePlayer",
    "tx_timeline_pull": "TimelinePull",
    "tx_timeline_summary": "TimelineSummary",
    "tx_topic_kind": "TopicKind",
    "tx_type": "ResultKind",
    "tx_world_change": "WorldChanges",
}
# A part knows its pack, so no class has a pack's number. The binding's own code has the last two.
LEFT_OUT = {"pack", "origin_pack", "context", "store"}
# The texts and objects that a class may lack. All those of a class that the host fills in may too.
MAY_BE_NULL = {
    "tx_completion": "topic",
    "tx_drawing": "name shape tag trigger action attribute",
    "tx_pack_finding": "part",
    "tx_read": "name",
    "tx_report": "name text trigger part attribute error event verb player words folder origin "
    "origin_folder",
    "tx_test_failure": "trigger",
    "tx_test_run": "failure",
    "tx_timeline_summary": "lone_player",
}
IDS = {"id", "bearer", "inside"}  # any other uint32_t counts something, and is an int
HAVE_TIME_SPANS = {"tx_report", "tx_timeline_plan"}  # in place of their doubles
FAIL_AT_A_LINE = {"tx_pack_read", "tx_pack_read_repository", "tx_test_play", "tx_test_read"}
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
FAILURES = {"void": "", "tx_answer": "NativeAnswer.Failed", "int": "-1", "double": "double.NaN"}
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
        yield f"    set => {stored} = Callback.Pointer(value, Native.Guard); }}"
    else:
        yield f"public {raw} {name};"


def declare_struct(api: Api, name: str) -> Iterator[str]:
    yield f"internal unsafe struct {name_of(api, name)} {{"
    for member in api.structs[name]:
        yield from (f"    {line}" for line in declare_field(api, member))
    yield "}"


def copy_of(api: Api, struct: str, member: Member) -> tuple[str, str]:
    """The type of a plain class's property, and the expression that gives its value."""
    c, stored = member.type, f"native->{pascal_case(member.name)}"
    item = pascal_case(c.base)
    if member.count:
        count = f"(int)native->{pascal_case(member.count)}"
        item = "int" if c.base == "size_t" else PRIMITIVES.get(c.base, item)
        each = f"new {item}(each, packs)" if c.base in api.structs else f"({item})*each"
        if c.pointee.is_text:
            item, stored, each = "string", f"(IntPtr*){stored}", "Utf8.Decode((byte*)*each)"
        return f"IReadOnlyList<{item}>", f"Callback.Copy({stored}, {count}, each => {each})"
    if c.base == "tx_part":
        return "PackPart", f"Trigex.Pack.PartAt(packs, {stored})"
    if c.base == "tx_topic":
        return "Topic", f"Reference.At({stored})"
    if c.base == "tx_attribute":
        return "string", f"{stored} == null ? null : {stored}->Name"
    if c.base in ("tx_error", "tx_finding"):
        item = "TrigexException" if c.base == "tx_error" else item
        return item, f"{stored} == null ? null : new({stored}, source)"
    if c.base in api.structs:
        address = stored if c.pointers else f"&{stored}"
        return item, f"{address} == null ? null : new({address}, packs)"
    if member.name == "start":
        return "int", f"Utf8.ToIndex(source, {stored})"
    if member.name == "end":
        return "int", f"Utf8.ToIndex(source, {stored}) - Start"
    if member.name in ("message", "hint"):
        return "string", f"Messages.Translate({stored})"
    if c.base == "double" and struct in HAVE_TIME_SPANS:
        return "TimeSpan", f"Report.Span({stored})"
    if c.base == "uint32_t" and member.name not in IDS:
        return "int", f"(int){stored}"
    plain = {"const char *": "string", "bool": "bool", "size_t": "int", "const tx_state *": "State"}
    return plain.get(c.spelling) or raw_type(api, c), stored


def define_constructor(api: Api, name: str, values: dict[str, str]) -> Iterator[str]:
    native = f"{name_of(api, name)}* native"
    yield f"unsafe partial void Finish({native}, List<Pack> packs, string source);"
    yield f"internal {PUBLIC[name]}({native}, List<Pack> packs = null, string source = null) {{"
    if "Attribute" in values:
        yield '    source = native->Attribute == null ? "" : native->Attribute->Value;'
    yield from (f"    {each} = {value};" for each, value in values.items())
    yield "    Finish(native, packs, source);"
    yield "}"


def define_conversion(api: Api, name: str, kinds: dict[str, str]) -> Iterator[str]:
    """The way back, for a class that the host fills in. Its texts last as long as `texts`."""
    ways = {
        "string": "{0}Raw = texts.Add({0})",
        "int": "{0} = checked((uint){0})",
        "TimeSpan": "{0} = {0}.TotalMilliseconds",
        "PackPart": "{0} = (NativePart*)({0}?.Address ?? default)",
        "State": "{0} = {0}?.Handle.DangerousGetHandle() ?? default",
    }
    yield f"internal {name_of(api, name)} ToNative(NativeTexts texts) => new() {{"
    yield from (f"    {ways.get(kind, '{0} = {0}').format(each)}," for each, kind in kinds.items())
    yield "};"


def may_be_null(struct: str, member: Member) -> bool:
    if struct in INPUTS:
        return member.type.pointers > 0
    return member.name in MAY_BE_NULL.get(struct, "").split()


def declare_class(api: Api, name: str) -> Iterator[str]:
    kinds, values = {}, {}
    yield summary(api.comments[name])
    yield f"public sealed unsafe partial class {PUBLIC[name]} {{"
    for member in shown(api.structs[name]):
        if member.name in LEFT_OUT:
            continue
        each = "Length" if member.name == "end" else pascal_case(member.name)
        kinds[each], values[each] = copy_of(api, name, member)
        kind = kinds[each] + "?" * may_be_null(name, member)
        yield summary(member.comment)
        yield f"    public {kind} {each} {{ get; {'private ' * (name not in INPUTS)}set; }}"
    if name in INPUTS:
        yield from define_conversion(api, name, kinds)
    else:
        yield from define_constructor(api, name, values)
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


def define_guard(api: Api, name: str) -> Iterator[str]:
    """An exception must not unwind through C, so a guarded callback catches it, and fails."""
    callback, delegate = api.callbacks[name], name_of(api, name)
    names = ", ".join(each.name for each in callback.parameters)
    replies = [each.name for each in callback.parameters if each.type.base == "tx_reply"]
    failure = FAILURES.get(callback.result.spelling, "default")
    yield f"    public static {delegate} Guard({delegate} function) => ({names}) => {{"
    yield f"        try {{ {'return ' * bool(failure)}function({names}); }}"
    yield "        catch (Exception exception) {"
    yield f"            Callback.Fail({', '.join(['exception', *replies])}); return {failure}; }}"
    yield "    };"


def parameter_type(api: Api, function: str, parameter: Member) -> str:
    c = parameter.type
    if c.base in api.callbacks:
        return name_of(api, c.base)
    if c.is_input_bytes:
        return "byte[]" if parameter.name == "bytes" else "byte*"
    return ("" if function.endswith("_free") else handle_of(api, c)) or value_type(api, c)


def result_type(api: Api, name: str) -> str:
    result = api.functions[name].result
    is_owned = bool({"new", "read", "compile", "copy"} & set(name.split("_")))
    return (is_owned and handle_of(api, result)) or value_type(api, result)


def declare_function(api: Api, name: str) -> Iterator[str]:
    function, result = api.functions[name], result_type(api, name)
    types = [parameter_type(api, name, each) for each in function.parameters]
    yield "    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]"
    yield declare_signature("    public static extern", result, name, types, function)


def pass_argument(api: Api, function: str, parameter: Member) -> tuple[str, str, str]:
    """What an overload takes for a parameter, how it prepares that, and what it gives to C."""
    c, name = parameter.type, f"@{camel_case(parameter.name)}"
    if c.spelling == "tx_error *":
        return "", "NativeError error; Callback.TakeException();", "&error"
    if parameter.name == "user" and not keeps_callback(function):
        return "", "", "default"
    if parameter.name == "bytes":
        return "Bytes bytes", "", "bytes.Array, (nuint)bytes.Length"
    if not c.is_text:
        return f"{parameter_type(api, function, parameter)} {name}", "", name
    way = "Text" if parameter.length else "NameOrNull" if function in TAKE_NULL_TEXTS else "Name"
    encode = f"byte* {name}Room = stackalloc byte[Lent.Room]; "
    encode += f"using var {name}8 = Lent.{way}({name}, {name}Room, nameof({name}));"
    return f"string {name}", encode, f"{name}8.Start" + f", {name}8.Length" * bool(parameter.length)


def throw_if_failed(api: Api, name: str, source: str) -> str:
    result = result_type(api, name)
    tests = {"ErrorCode": " != ErrorCode.None", "int": " < 0"}
    failed = ".IsInvalid" if result.endswith("Handle") else tests.get(result, " == default")
    error = "InFile(&error)" if name in FAIL_AT_A_LINE else f"From(&error{source})"
    return f"if (outcome{failed}) throw TrigexException.{error};"


def define_overload(api: Api, name: str) -> Iterator[str]:
    """An error's span is in the parameter `source`, which is added to those that run a program."""
    function = api.functions[name]
    lengths = {each.length for each in function.parameters}
    parameters = [each for each in function.parameters if each.name not in lengths]
    passed = [pass_argument(api, name, each) for each in parameters]
    taken, preparations, arguments = ([each for each in column if each] for column in zip(*passed))
    if len(taken) == len(function.parameters) and not preparations:
        return
    throws, result = "&error" in arguments, result_type(api, name)
    if throws and "ProgramHandle @program" in taken:
        taken.append("string @source")
    source = "".join(f", {each}" for each in ("@source", "@body") if f"string {each}" in taken)
    given = "void" if throws and result == "ErrorCode" else result
    yield "    [System.Runtime.CompilerServices.MethodImpl(Hot.Path)]"
    yield f"    public static {given} {name}({', '.join(taken)}) {{"
    yield from (f"        {each}" for each in preparations)
    yield f"        {'var outcome = ' * (result != 'void')}{name}({', '.join(arguments)});"
    yield f"        {throw_if_failed(api, name, source)}" if throws else ""
    yield "        return outcome;" * (given != "void")
    yield "    }"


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
    yield "#nullable enable annotations\nnamespace Trigex {"
    for name in PUBLIC:
        yield from declare_enum(api, name) if name in api.enums else declare_class(api, name)
    yield "}\n#nullable disable\nnamespace Trigex.Interop {"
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
        yield from define_overload(api, name) if api.functions[name].parameters else []
    for name in api.callbacks:
        yield from define_guard(api, name)
    yield "}\n}"


if __name__ == "__main__":
    sources = Path("src/bindings/dotnet").rglob("*.cs")
    write(Path(sys.argv[1]), filter(None, declare_all(read_api(sources))))
