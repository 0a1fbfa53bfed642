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
    private static readonly List<Delegate> Rooted = [];

    [ThreadStatic]
    private static Exception? caught;

    /// <summary>A function pointer that lasts for the process.</summary>
    public static IntPtr Pointer<T>(T function) where T : Delegate
    {
        lock (Rooted)
            Rooted.Add(function);
        return Marshal.GetFunctionPointerForDelegate(function);
    }

    public static T Target<T>(IntPtr user) => (T)GCHandle.FromIntPtr(user).Target;

    public static Answer Fail(Exception exception)
    {
        caught = exception;
        return Answer.Failed;
    }

    public static Answer Fail(Exception exception, IntPtr reply)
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

    public static Answer Reply(IntPtr reply, string text) =>
        Native.tx_reply_text(reply, Utf8.Encode(text, out nuint length), length) == ErrorCode.None
            ? Answer.Found
            : Answer.Failed;

    public static Exception? TakeException()
    {
        Exception? exception = caught;
        caught = null;
        return exception;
    }
}

/// <summary>Gathers what one native call shows to its callback.</summary>
internal sealed class Collector<T>(Func<IntPtr, T> read)
{
    private List<T>? items;
    private ExceptionDispatchInfo? failure;

    public void Add(IntPtr user, IntPtr item)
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
    public byte Add(IntPtr user, byte* text, nuint length)
    {
        try
        {
            for (nuint i = 0; i < length; i++)
                WriteByte(text[i]);
            return 1;
        }
        catch (Exception exception)
        {
            Callback.Fail(exception);
            return 0;
        }
    }

    public override string ToString() => System.Text.Encoding.UTF8.GetString(ToArray());
}
