using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Box = System.Runtime.CompilerServices.StrongBox<
    (System.Text.RegularExpressions.Regex Regex, long TicksSpent)>;

namespace Trigex.Interop;

/// <summary>
/// .NET's regexes as the library's, so that a pattern means what it does in ACT. The library holds
/// each as a strong handle to a box. A type of this assembly there would keep a
/// collectible AssemblyLoadContext from ever unloading.
/// </summary>
internal static unsafe class RegexService
{
    private const double DefaultMilliseconds = 100;

    // Compiling a regex takes about this long, and few of a pack's ever run for so long. Those
    // that do are compiled then, and are several times as fast from there on.
    private static readonly long TicksWorthCompiling = Stopwatch.Frequency / 200;

    private static double defaultSteps;

    public static void AddTo(ref NativeServices services)
    {
        using (EngineHandle engine = Native.tx_engine_new(null))
            defaultSteps = Native.tx_engine_limit(engine, Limit.RegexSteps);
        services.RegexCompile = Compile;
        services.RegexFree = Free;
        services.RegexGroup = FindGroup;
        services.RegexMatch = Match;
    }

    private static IntPtr Compile(IntPtr user, byte* pattern, nuint length, IntPtr reply)
    {
        TimeSpan timeout = TimeSpan.FromMilliseconds(DefaultMilliseconds);
        var regex = new Regex(Utf8.Decode(pattern, length), RegexOptions.CultureInvariant, timeout);
        return GCHandle.ToIntPtr(GCHandle.Alloc(new Box((regex, 0))));
    }

    private static void Free(IntPtr user, IntPtr regex)
    {
        if (regex != IntPtr.Zero)
            GCHandle.FromIntPtr(regex).Free();
    }

    private static int FindGroup(IntPtr user, IntPtr regex, byte* name) => *name == 0
        ? -1
        : Callback.Target<Box>(regex).Value.Regex.GroupNumberFromName(Utf8.Decode(name));

    /// <summary>.NET counts time, not steps, and fixes that limit when a regex is made.</summary>
    private static Regex UpToDate(Box box, nuint steps)
    {
        double milliseconds = Math.Ceiling(steps / defaultSteps * DefaultMilliseconds);
        TimeSpan timeout = TimeSpan.FromTicks((long)milliseconds * TimeSpan.TicksPerMillisecond);
        Regex regex = box.Value.Regex;
        RegexOptions options = RegexOptions.CultureInvariant
            | (box.Value.TicksSpent > TicksWorthCompiling ? RegexOptions.Compiled : 0);
        return regex.MatchTimeout == timeout && regex.Options == options
            ? regex
            : box.Value.Regex = new Regex(regex.ToString(), options, timeout);
    }

    [MethodImpl(Hot.Path)]
    private static NativeAnswer Match(
        IntPtr user, IntPtr regex, byte* subject, nuint length, nuint steps, nuint first,
        NativeGroup* groups, nuint count)
    {
        Box box = Callback.Target<Box>(regex);
        string text = Utf8.Decode(subject, length);
        long start = Stopwatch.GetTimestamp();
        Match match = UpToDate(box, steps).Match(text);
        box.Value.TicksSpent += Stopwatch.GetTimestamp() - start;
        if (!match.Success)
            return NativeAnswer.NotFound;
        for (nuint i = 0; i < count; i++)
            groups[i] = Locate(match.Groups[(int)Math.Min(first + i, int.MaxValue)], text);
        return NativeAnswer.Found;
    }

    private static NativeGroup Locate(Group group, string text)
    {
        nuint none = ~(nuint)0;
        return new NativeGroup
        {
            StartRaw = group.Success ? Utf8.ToByteOffset(text, group.Index) : none,
            EndRaw = group.Success ? Utf8.ToByteOffset(text, group.Index + group.Length) : none,
        };
    }
}
