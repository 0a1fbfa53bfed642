using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Trigex.Tests;

/// <summary>The tests use no framework, so they build without a package source.</summary>
internal static class Program
{
    private static int Main(string[] args) => args[0] switch
    {
        "tests" => RunTests(),
        "cases" => RunCases(),
        "timelines" => PlayTimelines(),
        "plugin" => RunAsPlugin(fromMemory: args[1] == "memory", folder: args[2]),
        _ => 2,
    };

    // These keep Main free of the library's types, which a plugin's host cannot yet find.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static int RunCases() => CaseRunner.Run();

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static int PlayTimelines() => TimelineRunner.Run();

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static int RunTests()
    {
        Messages.Language = "en";
        MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
            .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            .ToArray();
        int failed = 0;
        foreach (MethodInfo test in tests)
        {
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException exception)
            {
                failed++;
                Console.WriteLine($"{test.Name}: {exception.InnerException}");
            }
        }
        Console.WriteLine($"{tests.Length - failed} tests passed, {failed} failed");
        return failed == 0 ? 0 : 1;
    }

    private static int RunAsPlugin(bool fromMemory, string folder)
    {
        string path = Path.Combine(folder, "Trigex.Managed.dll");
        Assembly library = fromMemory
            ? Assembly.Load(File.ReadAllBytes(path))
            : Assembly.LoadFrom(path);
        AppDomain.CurrentDomain.AssemblyResolve += (_, wanted) =>
            wanted.Name == library.FullName ? library : null;
        StartPlugin(fromMemory, folder);
        Console.WriteLine($"a plugin loaded from {(fromMemory ? "memory" : "its file")} works");
        return 0;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void StartPlugin(bool fromMemory, string folder)
    {
        if (fromMemory)
        {
            Check.Throws<DllNotFoundException>(() => new Engine().Dispose());
            Check.Throws<DllNotFoundException>(() => NativeLoader.LoadFrom(folder + "-missing"));
            NativeLoader.LoadFrom(folder);
        }
        using var rig = new Rig();
        Check.Equal("1 2", rig.Text("${f:match(abc):b} ${n:roundir(0.8, -4)}"));
    }
}
