using System;
using System.Runtime.InteropServices;

// The library fills most of these fields.
#pragma warning disable CS0649

namespace Trigex.Interop;

internal enum Answer { NotFound, Found, Failed }

internal enum NativeOption { AlwaysPaste, ExpandGameText }

internal enum SimulatorOption { Trace, AnyZone }

internal enum PropertyType { Text, Id, Real, Integer, Flag }

internal enum Conversion { Upper, Lower, Simplified, Traditional }

internal unsafe struct NativeError
{
    public ErrorCode Code;
    public nuint Start, End;
    public fixed byte Message[256], Hint[256], Pasted[256];
    public nuint PastedStart, PastedEnd;
    public int Side;
}

internal unsafe struct NativeResult
{
    public ResultKind Kind;
    public double X, Y;
    public byte* Text;
    public nuint Length;
}

internal unsafe struct NativeConfig
{
    public nuint Size;
    public IntPtr Allocate, AllocateUser;
    public NativeServices* Services;
}

internal struct NativeServices
{
    public nuint Size;
    public IntPtr User, RegexCompile, RegexFree, RegexGroup, RegexMatch;
    public IntPtr MapCase, ConvertChinese, Now, UtcOffset;
}

internal struct NativeHost
{
    public nuint Size;
    public IntPtr User, Special, EntityById, EntityAt, ParsedSpecial;
}

internal struct NativeGroup
{
    public nuint Start, End;
}

internal unsafe struct NativeFinding
{
    public Severity Kind;
    public byte* Code, Text, Detail;
    public nuint Start, End;
}

internal unsafe struct NativeRead
{
    public ReadKind Kind;
    public Store Store;
    public byte* Name;
    public nuint Start, End;
}

internal unsafe struct NativeTopic
{
    public byte* Names, Parameters, Help, Example, Result;
}

internal unsafe struct NativeCompletion
{
    public byte* Text;
    public nuint Start;
    public int Syntax;
    public NativeTopic* Topic;
}

internal unsafe struct NativeItem
{
    public byte* Name, Key;
    public nuint Column, Row;
    public byte* Text;
    public nuint Length;
}

internal unsafe struct NativeBareName
{
    public byte* Name;
    public ResultKind Kind;
    public double X, Y;
}

internal unsafe struct NativeAttribute
{
    public byte* Name, Value;
    public nuint Length;
}

internal unsafe struct NativePart
{
    public PartKind Kind;
    public byte Enabled;
    public nuint Line;
    public byte* Element, Name, Id;
    public NativePart* Parent, FirstChild, Next;
}

internal unsafe struct NativePackFinding
{
    public NativeFinding* Finding;
    public nuint Pack;
    public NativePart* Part;
    public NativeAttribute* Attribute;
    public nuint Line;
    public byte* Folder, Trigger, Cause;
}

internal unsafe struct NativePull
{
    public double Start, End;
    public uint Number;
    public PullOutcome Outcome;
    public uint ZoneId;
    public byte* Zone;
}

internal unsafe struct NativeReport
{
    public double Time, PullTime;
    public ReportType Type;
    public uint Pull, Firing, LogLine, Pack;
    public byte* Kind, Name, Text;
    public NativePart* Trigger, Part;
    public NativeAttribute* Attribute;
    public NativeError* Error;
    public byte* Event;
}

/// <summary>Every callback that is shown one struct.</summary>
[UnmanagedFunctionPointer(Native.C)]
internal delegate void Visit(IntPtr user, IntPtr item);

/// <summary>Takes text, and returns 0 to stop. Some callers ignore the result.</summary>
[UnmanagedFunctionPointer(Native.C)]
internal unsafe delegate byte Write(IntPtr user, byte* text, nuint length);

[UnmanagedFunctionPointer(Native.C)]
internal unsafe delegate nuint CodePage(
    IntPtr user, byte* name, byte* bytes, nuint length, byte* utf8);

internal unsafe delegate ErrorCode FallibleCall(NativeError* error);
