using System;
using System.Runtime.InteropServices;

// The library fills most of these fields.
#pragma warning disable CS0649

namespace Trigex.Interop;

internal enum Answer { NotFound, Found, Failed }

internal enum NativeOption { AlwaysPaste, ExpandGameText }

internal enum Conversion { Upper, Lower, Simplified, Traditional }

internal unsafe struct NativeError
{
    public ErrorCode Code;
    public nuint Start, End;
    public fixed byte Message[256], Hint[256], Pasted[256];
    public nuint PastedStart, PastedEnd;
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
    public IntPtr User, Special, EntityById, EntityAt;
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

[UnmanagedFunctionPointer(Native.C)]
internal unsafe delegate void FindingCallback(IntPtr user, NativeFinding* finding);
