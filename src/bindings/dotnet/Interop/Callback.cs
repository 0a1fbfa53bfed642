using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Trigex.Interop;

/// <summary>
/// An exception must not unwind through C. Each callback catches it and leaves it here, and the
/// call that then fails takes it as its inner exception.
/// </summary>
internal static class Callback
{
    private static readonly Dictionary<Delegate, IntPtr> Rooted = [];

    [ThreadStatic]
    private static Exception? caught;

    /// <summary>A function pointer that lasts for the process.</summary>
    public static IntPtr Pointer(Delegate? function)
    {
        if (function is null)
            return default;
        lock (Rooted)
        {
            return Rooted.TryGetValue(function, out IntPtr pointer)
                ? pointer
                : Rooted[function] = Marshal.GetFunctionPointerForDelegate(function);
        }
    }

    public static T Target<T>(IntPtr user) => (T)GCHandle.FromIntPtr(user).Target;

    public static NativeAnswer Fail(Exception exception)
    {
        caught = exception;
        return NativeAnswer.Failed;
    }

    public static NativeAnswer Fail(Exception exception, IntPtr reply)
    {
        try
        {
            Native.tx_reply_error(reply, Utf8.Encode(exception.Message, out _));
        }
        catch (Exception)
        {
            // Message is the host's code too. The library then words the error itself.
        }
        return Fail(exception);
    }

    public static NativeAnswer Reply(IntPtr reply, string text) =>
        Native.tx_reply_text(reply, Utf8.Encode(text, out nuint length), length) == ErrorCode.None
            ? NativeAnswer.Found
            : NativeAnswer.Failed;

    /// <summary>Copies an array of structs.</summary>
    public static unsafe T[] Copy<TNative, T>(TNative* first, int count, Reader<TNative, T> read)
        where TNative : unmanaged
    {
        var copies = new T[count];
        for (int i = 0; i < count; i++)
            copies[i] = read(first + i);
        return copies;
    }

    /// <summary>Copies the structs that a function gives from index 0 on, until NULL.</summary>
    public static unsafe List<T> List<TNative, T>(Indexer<TNative> at, Reader<TNative, T> read)
        where TNative : unmanaged
    {
        var copies = new List<T>();
        for (TNative* each; (each = at((nuint)copies.Count)) != null;)
            copies.Add(read(each));
        return copies;
    }

    public static Exception? TakeException()
    {
        Exception? exception = caught;
        caught = null;
        return exception;
    }
}

internal unsafe delegate ErrorCode FallibleCall(NativeError* error);

internal unsafe delegate T Reader<TNative, T>(TNative* item) where TNative : unmanaged;

internal unsafe delegate TNative* Indexer<TNative>(nuint index) where TNative : unmanaged;

/// <summary>Gathers what one native call shows to its callback.</summary>
internal sealed class Collector<TNative, T>(Reader<TNative, T> read) where TNative : unmanaged
{
    private List<T>? items;
    private ExceptionDispatchInfo? failure;

    public unsafe void Add(IntPtr user, TNative* item)
    {
        try
        {
            (items ??= []).Add(read(item));
        }
        catch (Exception exception)
        {
            failure = ExceptionDispatchInfo.Capture(exception);
        }
    }

    public bool IsEmpty => items is null && failure is null;

    /// <summary>What has come since the last time.</summary>
    public IReadOnlyList<T> Take()
    {
        (List<T>? taken, ExceptionDispatchInfo? failed) = (items, failure);
        (items, failure) = (null, null);
        failed?.Throw();
        return taken is null ? Array.Empty<T>() : taken;
    }
}

/// <summary>Gathers the text that one native call writes.</summary>
internal sealed unsafe class TextCollector : MemoryStream
{
    public void Add(IntPtr user, byte* text, nuint length) => TryAdd(user, text, length);

    public bool TryAdd(IntPtr user, byte* text, nuint length)
    {
        try
        {
            for (nuint i = 0; i < length; i++)
                WriteByte(text[i]);
            return true;
        }
        catch (Exception exception)
        {
            Callback.Fail(exception);
            return false;
        }
    }

    public override string ToString() => System.Text.Encoding.UTF8.GetString(ToArray());
}
