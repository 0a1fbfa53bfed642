using System.Globalization;
using System.Runtime.CompilerServices;
using Trigex.Interop;

namespace Trigex;

/// <summary>The language of errors, hints, findings, notes and help. Results never follow it.</summary>
public static unsafe class Messages
{
    /// <summary>
    /// A tag such as "zh-CN" or "en". While it is null, as at first, each thread's
    /// <see cref="CultureInfo.CurrentUICulture"/> decides. Any kind of Chinese gives Simplified
    /// Chinese, which is model-translated, and any other language gives English.
    /// </summary>
    public static string? Language { get; set; }

    /// <summary>One of the library's English words or messages, such as a verb.</summary>
    public static string Translate(string message)
    {
        NativeLoader.EnsureLoaded();
        return InLanguage(message);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static string InLanguage(string message)
    {
        string tag = Language ?? CultureInfo.CurrentUICulture.Name;
        NativeLanguage language = Native.tx_language_of(tag);
        if (language == NativeLanguage.English)
            return message;
        string english = message.Replace('\0', '\uFFFD');
        byte[] text = new byte[(int)Native.tx_translate(language, english, null, 0) + 1];
        fixed (byte* start = text)
            return Utf8.Decode(start, Native.tx_translate(language, english, start, (nuint)text.Length));
    }
}
