using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Trigex.Interop;

/// <summary>Text across the boundary. Half a surrogate pair becomes U+FFFD.</summary>
internal static unsafe class Utf8
{
    public static string Decode(byte* text, nuint length) =>
        length == 0 ? "" : Encoding.UTF8.GetString(text, checked((int)length));

    public static string Decode(byte* text)
    {
        nuint length = 0;
        while (text[length] != 0)
            length++;
        return Decode(text, length);
    }

    public static string? DecodeOrNull(byte* text) => text == null ? null : Decode(text);

    public static int ToIndex(string text, int byteOffset)
    {
        if (Encoding.UTF8.GetByteCount(text) == text.Length)
            return Math.Min(byteOffset, text.Length);
        byte[] bytes = Encoding.UTF8.GetBytes(text);
        return Encoding.UTF8.GetCharCount(bytes, 0, Math.Min(byteOffset, bytes.Length));
    }

    /// <summary>The bytes from start to end, as a string index and a count of chars.</summary>
    public static (int Start, int Length) ToSpan(string text, int start, int end)
    {
        int index = ToIndex(text, start);
        return (index, ToIndex(text, end) - index);
    }

    /// <summary>An index within a surrogate pair counts as the end of that pair.</summary>
    public static nuint ToByteOffset(string text, int index)
    {
        if (index < text.Length && char.IsLowSurrogate(text[index]))
            index++;
        fixed (char* start = text)
            return index == 0 ? 0 : (nuint)Encoding.UTF8.GetByteCount(start, index);
    }
}

/// <summary>A text with a NUL, for one call. A short one lies on the caller's stack.</summary>
internal readonly unsafe struct Lent : IDisposable
{
    public const int Room = 1024;

    private readonly IntPtr block;

    [MethodImpl(Hot.Path)]
    private Lent(string text, byte* room)
    {
        int most = text.Length < Room / 3 ? Room - 1 : Encoding.UTF8.GetByteCount(text);
        block = room != null && most < Room ? default : Marshal.AllocHGlobal(most + 1);
        Start = block == default ? room : (byte*)block;
        fixed (char* chars = text)
            Length = (nuint)Encoding.UTF8.GetBytes(chars, text.Length, Start, most);
        Start[Length] = 0;
    }

    public byte* Start { get; }
    public nuint Length { get; }

    public static Lent Text(string text, byte* room, string parameter) =>
        new(text ?? throw new ArgumentNullException(parameter), room);

    /// <summary>For text that C takes without a length, and that a NUL would cut short.</summary>
    public static Lent Name(string name, byte* room, string parameter) => name?.IndexOf('\0') >= 0
        ? throw new ArgumentException("A name or key cannot hold U+0000.", parameter)
        : Text(name!, room, parameter);

    public static Lent NameOrNull(string? name, byte* room, string parameter) =>
        name is null ? default : Name(name, room, parameter);

    public void Dispose()
    {
        if (block != default)
            Marshal.FreeHGlobal(block);
    }
}

/// <summary>Texts for structs and arrays to point to, which last until it is disposed.</summary>
internal sealed unsafe class NativeTexts : List<Lent>, IDisposable
{
    public byte* Add(string? text)
    {
        Add(Lent.NameOrNull(text, null, nameof(text)));
        return this[Count - 1].Start;
    }

    public void Dispose() => ForEach(text => text.Dispose());
}

/// <summary>A file, or the first bytes of a block.</summary>
internal readonly struct Bytes(byte[] array, int length)
{
    public byte[] Array { get; } = array;
    public int Length { get; } = length;

    public static implicit operator Bytes(byte[] file) =>
        new(file ?? throw new ArgumentNullException(nameof(file)), file.Length);
}
