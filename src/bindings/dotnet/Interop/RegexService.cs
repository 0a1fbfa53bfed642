using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Trigex.Interop;

/// <summary>
/// .NET's regexes as the library's, so that a pattern means what it does in ACT. The library holds
/// each as a strong handle to a <c>StrongBox&lt;Regex&gt;</c>. A type of this assembly there would
/// keep a collectible AssemblyLoadContext from ever unloading.
/// </summary>
internal static unsafe class RegexService
{
    private const double DefaultMilliseconds = 100;

    private static double defaultSteps;

    public static void AddTo(ref NativeServices services)
    {
        defaultSteps = FindDefaultSteps();
        services.RegexCompile = Compile;
        services.RegexFree = Free;
        services.RegexGroup = FindGroup;
        services.RegexMatch = Match;
    }

    private static double FindDefaultSteps()
    {
        using EngineHandle engine = Native.tx_engine_new(null);
        return Native.tx_engine_limit(engine, Limit.RegexSteps);
    }

    private static Regex Build(string pattern, TimeSpan timeout) =>
        new(pattern, RegexOptions.CultureInvariant, timeout);

    /// <summary>.NET counts time, not steps, and fixes that limit when a regex is made.</summary>
    private static Regex LimitedTo(StrongBox<Regex> box, nuint steps)
    {
        double milliseconds = Math.Ceiling(steps / defaultSteps * DefaultMilliseconds);
        TimeSpan timeout = TimeSpan.FromMilliseconds(milliseconds);
        Regex current = box.Value;
        return current.MatchTimeout == timeout
            ? current
            : box.Value = Build(current.ToString(), timeout);
    }

    private static IntPtr Compile(IntPtr user, byte* pattern, nuint length, IntPtr reply)
    {
        try
        {
            TimeSpan timeout = TimeSpan.FromMilliseconds(DefaultMilliseconds);
            var box = new StrongBox<Regex>(Build(Utf8.Decode(pattern, length), timeout));
            return GCHandle.ToIntPtr(GCHandle.Alloc(box));
        }
        catch (Exception exception)
        {
            Callback.Fail(exception, reply);
            return IntPtr.Zero;
        }
    }

    private static void Free(IntPtr user, IntPtr regex)
    {
        if (regex != IntPtr.Zero)
            GCHandle.FromIntPtr(regex).Free();
    }

    private static int FindGroup(IntPtr user, IntPtr regex, byte* name)
    {
        try
        {
            string text = Utf8.Decode(name);
            return text.Length == 0
                ? -1
                : Callback.Target<StrongBox<Regex>>(regex).Value.GroupNumberFromName(text);
        }
        catch (Exception exception)
        {
            Callback.Fail(exception);
            return -1;
        }
    }

    private static NativeAnswer Match(
        IntPtr user, IntPtr regex, byte* subject, nuint length, nuint steps, nuint first,
        NativeGroup* groups, nuint count)
    {
        try
        {
            string text = Utf8.Decode(subject, length);
            Match match = LimitedTo(Callback.Target<StrongBox<Regex>>(regex), steps).Match(text);
            if (!match.Success)
                return NativeAnswer.NotFound;
            for (nuint i = 0; i < count; i++)
                groups[i] = Locate(match.Groups[(int)Math.Min(first + i, int.MaxValue)], text);
            return NativeAnswer.Found;
        }
        catch (Exception exception)
        {
            return Callback.Fail(exception);
        }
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
