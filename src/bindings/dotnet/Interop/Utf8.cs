using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

namespace Trigex.Interop;

/// <summary>Text across the boundary. Half a surrogate pair becomes U+FFFD.</summary>
internal static unsafe class Utf8
{
    /// <summary>The bytes and a NUL, which also keeps empty text from being NULL.</summary>
    public static byte[] Encode(string text, out nuint length)
    {
        byte[] bytes = new byte[Encoding.UTF8.GetByteCount(text) + 1];
        length = (nuint)Encoding.UTF8.GetBytes(text, 0, text.Length, bytes, 0);
        return bytes;
    }

    public static byte[] EncodeArgument(string text, string parameter, out nuint length) =>
        Encode(text ?? throw new ArgumentNullException(parameter), out length);

    public static byte[] Name(string name)
    {
        if (name is null)
            throw new ArgumentNullException(nameof(name));
        if (name.IndexOf('\0') >= 0)
            throw new ArgumentException("A name or key cannot hold U+0000.", nameof(name));
        return Encode(name, out _);
    }

    public static byte[]? NameOrNull(string? name) => name is null ? null : Name(name);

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
        byte[] bytes = Encode(text, out nuint length);
        return Encoding.UTF8.GetCharCount(bytes, 0, (int)Math.Min((nuint)byteOffset, length));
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

/// <summary>Texts in native memory, with an array of pointers to them that ends in NULL.</summary>
internal readonly unsafe ref struct TextList
{
    public TextList(IEnumerable<string>? texts)
    {
        byte[][] all = texts?.Select(Utf8.Name).ToArray() ?? [];
        int tableSize = (all.Length + 1) * sizeof(byte*);
        Pointers = (byte**)Marshal.AllocHGlobal(tableSize + all.Sum(text => text.Length));
        byte* next = (byte*)Pointers + tableSize;
        for (int i = 0; i < all.Length; next += all[i++].Length)
            Marshal.Copy(all[i], 0, (IntPtr)(Pointers[i] = next), all[i].Length);
        Pointers[all.Length] = null;
    }

    public byte** Pointers { get; }

    public void Dispose() => Marshal.FreeHGlobal((IntPtr)Pointers);
}
