using System;
using System.Collections.Generic;
using System.IO;

namespace Trigex.Interop;

/// <summary>Turns text into native lines, each of which lasts until the next is read.</summary>
internal sealed class LogReader
{
    public const int BlockSize = 1 << 16;
    private const int MostWarnings = 1000;

    public static readonly unsafe NativeWarningFn Warn = Native.Guard(OnWarning);

    private readonly List<string> warnings = [];

    public LogReader(Engine engine)
    {
        Engine = engine?.Handle ?? throw new ArgumentNullException(nameof(engine));
        Handle = Open(default, default);
        Self = Handle.PointTo(this);
    }

    public EngineHandle Engine { get; }

    /// <summary>For whole lines. Each file gets a log of its own.</summary>
    public LogHandle Handle { get; }

    /// <summary>The `user` of <see cref="Warn"/>.</summary>
    public IntPtr Self { get; }

    public IntPtr ReadLine(string line) => Native.tx_log_read_line(Handle, line);

    /// <summary>A line for which `take` gives null is followed by the next at once.</summary>
    public IEnumerable<T> Each<T>(Stream file, World world, Func<IntPtr, T?> take) where T : class
    {
        using LogHandle log = world.Use(() => Open(Warn, Self));
        byte[] block = new byte[BlockSize];
        Func<T?> next = () =>
        {
            T? result = null;
            for (IntPtr line; result is null && (line = Native.tx_log_next(log)) != default;)
                result = take(line);
            return result;
        };
        for (int length = 1; length > 0;)
        {
            length = file.Read(block, 0, block.Length);
            world.Use(() => Native.tx_log_feed(log, new Bytes(block, length)));
            while (world.Use(next) is { } result)
                yield return result;
        }
    }

    public string[] TakeWarnings()
    {
        string[] taken = [.. warnings];
        warnings.Clear();
        return taken;
    }

    private static unsafe void OnWarning(IntPtr user, nuint line, byte* message)
    {
        List<string> warnings = Callback.Target<LogReader>(user).warnings;
        if (warnings.Count < MostWarnings)
            warnings.Add(Messages.Translate($"line {line}: {Utf8.Decode(message)}"));
    }

    private LogHandle Open(NativeWarningFn? warn, IntPtr user)
    {
        using var use = new EngineUse(Engine);
        LogHandle log = Interop.Handle.Made(Native.tx_log_new(Engine, warn, user));
        log.DependOn(Engine);
        return log;
    }
}
