using System;
using System.Runtime.InteropServices;

namespace Trigex.Interop;

/// <summary>What the library takes from .NET: regexes, case, Chinese scripts and time.</summary>
internal static unsafe class Services
{
    private static readonly Lazy<NativeServices> Shared = new(Create);

    public static NativeServices Table => Shared.Value;

    private static NativeServices Create()
    {
        var services = new NativeServices { MapCase = MapCase, Now = Now, UtcOffset = UtcOffset };
        if (RuntimeInformation.IsOSPlatform(OSPlatform.Windows))
            services.ConvertChinese = ConvertChinese;
        RegexService.AddTo(ref services);
        return services;
    }

    private static uint MapCase(IntPtr user, uint codePoint, NativeConversion conversion)
    {
        string text = char.ConvertFromUtf32((int)codePoint);
        text = conversion == NativeConversion.Upper
            ? text.ToUpperInvariant()
            : text.ToLowerInvariant();
        return (uint)char.ConvertToUtf32(text, 0);
    }

    private static NativeAnswer ConvertChinese(
        IntPtr user, byte* text, nuint length, NativeConversion conversion, IntPtr reply)
    {
        const uint Simplified = 0x02000000, Traditional = 0x04000000;
        string source = Utf8.Decode(text, length);
        if (source.Length == 0)
            return NativeAnswer.Found;
        char[] converted = new char[2 * source.Length];
        int count = LCMapStringEx(
            "zh-CN", conversion == NativeConversion.Simplified ? Simplified : Traditional,
            source, source.Length, converted, converted.Length, default, default, default);
        return count == 0
            ? throw Marshal.GetExceptionForHR(Marshal.GetHRForLastWin32Error())
            : Callback.Reply(reply, new string(converted, 0, count));
    }

    private static double Now(IntPtr user) => DateTimeOffset.UtcNow.ToUnixTimeMilliseconds();

    private static double UtcOffset(IntPtr user, double unixSeconds)
    {
        try
        {
            DateTimeOffset time = DateTimeOffset.FromUnixTimeSeconds((long)unixSeconds);
            return TimeZoneInfo.Local.GetUtcOffset(time).TotalSeconds;
        }
        catch (Exception)
        {
            return 0; // beyond the years that .NET knows
        }
    }

    [DllImport("kernel32", CharSet = CharSet.Unicode, SetLastError = true)]
    private static extern int LCMapStringEx(
        string locale, uint flags, string source, int length, [Out] char[] result, int capacity,
        IntPtr version, IntPtr reserved, IntPtr sortHandle);
}
