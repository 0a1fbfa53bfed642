using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Trigex.Interop;

/// <summary>
/// An exception must not unwind through C. Each callback's guard catches it and leaves it here,
/// and the call that then fails takes it as its inner exception.
/// </summary>
internal static class Callback
{
    private static readonly Dictionary<Delegate, Delegate> Guarded = [];

    [ThreadStatic]
    private static Exception? caught;

    /// <summary>A pointer to the guarded function, which lasts for the process.</summary>
    public static IntPtr Pointer<T>(T? function, Func<T, T> guard) where T : Delegate
    {
        if (function is null)
            return default;
        lock (Guarded)
        {
            if (!Guarded.TryGetValue(function, out Delegate guarded))
                Guarded[function] = guarded = guard(function);
            return Marshal.GetFunctionPointerForDelegate(guarded);
        }
    }

    public static T Target<T>(IntPtr user) => (T)GCHandle.FromIntPtr(user).Target;

    public static void Fail(Exception exception, IntPtr reply = default)
    {
        try
        {
            if (reply != default)
                Native.tx_reply_error(reply, exception.Message.Replace('\0', ' '));
        }
        catch (Exception)
        {
            // Message is the host's code too. The library then words the error itself.
        }
        caught = exception;
    }

    public static NativeAnswer Reply(IntPtr reply, string? text) =>
        text is null ? NativeAnswer.NotFound
        : Native.tx_reply_text(reply, text) == ErrorCode.None ? NativeAnswer.Found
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

/// <summary>Gathers the text that one native call writes, in pieces of whole characters.</summary>
internal sealed unsafe class TextCollector
{
    private readonly StringBuilder text = new();

    public void Add(IntPtr user, byte* piece, nuint length) => TryAdd(user, piece, length);

    public bool TryAdd(IntPtr user, byte* piece, nuint length)
    {
        try
        {
            text.Append(Utf8.Decode(piece, length));
            return true;
        }
        catch (Exception exception)
        {
            Callback.Fail(exception);
            return false;
        }
    }

    public override string ToString() => text.ToString();
}
