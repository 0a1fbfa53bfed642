using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Trigex.Interop;

namespace Trigex;

/// <summary>
/// Finds the native library. It is looked for beside this assembly and beside the application,
/// directly and under runtimes/, and then wherever the runtime looks.
/// </summary>
public static class NativeLoader
{
    private static readonly object Gate = new();
    private static volatile bool loaded;

    private static bool IsWindows => RuntimeInformation.IsOSPlatform(OSPlatform.Windows);

    /// <summary>The version of the native library, such as "2.0.0".</summary>
    public static string Version
    {
        get
        {
            EnsureLoaded();
            return ReadVersion();
        }
    }

    /// <summary>
    /// Loads the library from a plugin's folder. Call it first where the host loads assemblies
    /// from memory or from a copy, as ACT may. Once a library is loaded, it does nothing.
    /// </summary>
    /// <exception cref="DllNotFoundException">The folder has none that can be loaded.</exception>
    public static void LoadFrom(string folder)
    {
        lock (Gate)
        {
            loaded = loaded || TryFolder(folder);
            if (!loaded)
            {
                throw new DllNotFoundException(
                    $"The trigex library is not at {string.Join(" or ", Candidates(folder))}.");
            }
        }
    }

    /// <summary>
    /// Mono binds an import when it compiles a method that calls it, and remembers a failure. So a
    /// method that calls this one leaves its native calls to another, marked NoInlining.
    /// </summary>
    internal static void EnsureLoaded()
    {
        if (loaded)
            return;
        lock (Gate)
        {
            if (!UsualFolders().Any(TryFolder))
                LeaveToRuntime();
            loaded = true;
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static unsafe string ReadVersion() => Utf8.Decode(Native.tx_version());

    private static IEnumerable<string> UsualFolders()
    {
        Assembly assembly = typeof(NativeLoader).Assembly;
        if (!string.IsNullOrEmpty(assembly.Location))
            yield return Path.GetDirectoryName(assembly.Location);
        if (!string.IsNullOrEmpty(AppContext.BaseDirectory))
            yield return AppContext.BaseDirectory;
    }

    private static string[] Candidates(string folder)
    {
        string file = IsWindows ? "trigex.dll" : "libtrigex.so";
        string processor = RuntimeInformation.ProcessArchitecture.ToString().ToLowerInvariant();
        string platform = (IsWindows ? "win-" : "linux-") + processor;
        folder = Path.GetFullPath(folder);
        return
        [
            Path.Combine(folder, file),
            Path.Combine(folder, "runtimes", platform, "native", file),
        ];
    }

    /// <summary>Once the process has the library, the runtime finds it by its bare name.</summary>
    private static bool TryFolder(string folder)
    {
        const int BindNow = 2;
        string? path = Candidates(folder).FirstOrDefault(File.Exists);
        if (path is null)
            return false;
        byte[] bytes = System.Text.Encoding.UTF8.GetBytes(path + '\0');
        if ((IsWindows ? LoadLibraryW(path) : dlopen(bytes, BindNow)) != IntPtr.Zero)
            return true;
        throw new DllNotFoundException(
            $"{path} cannot be loaded into this {RuntimeInformation.ProcessArchitecture} process.");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void LeaveToRuntime()
    {
        try
        {
            Probe();
        }
        catch (DllNotFoundException exception)
        {
            throw new DllNotFoundException(
                "The trigex library was not found. Call NativeLoader.LoadFrom with its folder.",
                exception);
        }
    }

    // The import that may fail is used for nothing else.
    [DllImport(Native.Library, EntryPoint = "tx_version")]
    private static extern IntPtr Probe();

    [DllImport("kernel32", CharSet = CharSet.Unicode, ExactSpelling = true)]
    private static extern IntPtr LoadLibraryW(string path);

    [DllImport("libdl.so.2")]
    private static extern IntPtr dlopen(byte[] path, int flags);
}
