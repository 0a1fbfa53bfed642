using System;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;

namespace Trigex.Tests;

/// <summary>What a plugin does at every frame, and when it is unloaded.</summary>
internal static class FrameTests
{
    /// <summary>Only .NET counts a thread's bytes exactly, so Mono just does the work.</summary>
    private static void AllocatesNothing(Action frame)
    {
        frame();
#if NET
        long before = GC.GetAllocatedBytesForCurrentThread();
        frame();
        Check.Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
#endif
    }

    public static void TryEvaluateFailsWithoutThrowing()
    {
        using var rig = new Rig();
        int x = rig.Engine.BindNumber("x");
        using CompiledExpression formula = rig.Engine.CompileFormula("1 + sqrt(x)");
        rig.Evaluator.SetInput(x, -1);
        AllocatesNothing(() =>
        {
            Check.Equal(false, rig.Evaluator.TryEvaluate(formula, out _));
            Check.Equal(false, rig.Evaluator.TryEvaluateNumber(formula, out double number));
            Check.Equal(double.NaN, number);
        });
        TrigexException error = rig.Evaluator.LastError!;
        Check.Equal((ErrorCode.Math, 4), (error.Code, error.Start));

        rig.Evaluator.SetInput(x, 4);
        Check.Equal((true, 3.0), (rig.Evaluator.TryEvaluate(formula, out Result result), result.X));
        Check.Equal(null, rig.Evaluator.LastError);
    }

    public static void EntitiesAndColumnsAllocateNothing()
    {
        using var rig = new Rig(engine => engine.BindNumber("x"));
        using CompiledExpression filter = rig.Engine.CompileFormula("x + ${_entity[X > 5].X}");
        Entity[] all = [new(0x10000001), new(0x40000001) { Statuses = [new(50, 9)] }];
        double[][] columns = [[1, 2]];
        double[] results = new double[2];
        AllocatesNothing(() =>
        {
            all[0].Set("Name", "测试").Set("Job", "PLD").Set("X", 1);
            rig.State.SetEntities(all);
            rig.State.UpdateEntity(all[1].Set("X", 10));
            rig.Evaluator.EvaluateColumns(filter, columns, results);
        });
        Check.Equal((11.0, 12.0), (results[0], results[1]));
        rig.State.SetEntities(all.Take(1));
        Check.Equal("0 测试", rig.Text("${_entity[40000001].Exist} ${_entity[Job == PLD].Name}"));
    }

    public static void ARefusedEntityChangesNothing()
    {
        using var rig = new Rig();
        var bad = new Entity(0x10000001) { ["Name"] = "Half", ["X"] = double.NaN };
        Check.Fails(ErrorCode.Value, () => rig.State.UpdateEntity(bad));
        Check.Equal(0, rig.State.GetEntities().Count);

        rig.State.UpdateEntity(new Entity(0x10000001) { ["Name"] = "Whole" });
        Check.Fails(ErrorCode.Value, () => rig.State.UpdateEntity(bad));
        Check.Fails(ErrorCode.Value, () => rig.State.SetEntities([new Entity(0x10000002), bad]));
        Check.Equal("Whole", rig.State.GetEntities().Single()["Name"]);
    }

    public static void JobsAddressesAndLongNamesAreTaken()
    {
        using var rig = new Rig();
        string name = new('名', 200);
        rig.State.SetEntities([
            new(0x10000001) { ["Job"] = "WHM", ["Address"] = new IntPtr(0x7FF612345678) },
            new(0x10000002) { ["job"] = 19, ["Name"] = name },
        ]);
        Check.Equal("WHM, 7FF612345678", rig.Text("${_entity[10000001].Job, HexAddress}"));
        Check.Equal($"PLD, {name}", rig.Text("${_entity[10000002].Job, Name}"));
        Check.Throws<ArgumentException>(() => new Entity(1)["Job"] = "XYZ");
        Check.Throws<ArgumentException>(() => new Entity(1)["X"] = new object());
    }

    public static void ARegexGivesTheSameOnceItHasRunLongEnoughToBeCompiled()
    {
        using var rig = new Rig();
        using CompiledExpression capture =
            rig.Engine.CompileTemplate(@"${f:capture(${v:line}, 1):\w+ (\w+)=$}");
        string filler = string.Concat(Enumerable.Repeat("北北北 abc ", 200));
        for (int i = 0; i < 2000; i++)
        {
            rig.State.Set(Store.Scalars, "line", $"{filler}南{i}=");
            Check.Equal($"南{i}", rig.Evaluator.EvaluateText(capture));
        }
    }

    public static void AnInputIsRefusedDuringARunAndAfterDisposal()
    {
        using var rig = new Rig();
        rig.Evaluator.Special = _ =>
        {
            Check.Fails(ErrorCode.Busy, () => rig.Evaluator.SetInput(0, 1));
            return "refused";
        };
        Check.Equal("refused", rig.Text("${_since}"));
        rig.Evaluator.Dispose();
        Check.Throws<ObjectDisposedException>(() => rig.Evaluator.SetInput(0, 1, 2));
    }

    public static void NamesMayBeBoundWhileOtherThreadsEvaluate()
    {
        using var rig = new Rig(engine => engine.BindNumber("first"));
        using CompiledExpression pasted = rig.Engine.CompileFormula("${v:f}");
        Task work = Task.Run(() =>
        {
            for (int i = 0; i < 5000; i++)
            {
                rig.State.Set(Store.Scalars, "f", $"first + {i}");
                Check.Equal(i, rig.Evaluator.EvaluateNumber(pasted));
            }
        });
        for (int i = 0; i < 500; i++)
            rig.Evaluator.SetInput(rig.Engine.BindNumber($"late{i}"), i);
        work.Wait();
        Check.Equal(499, rig.Number("late499"));

        rig.Evaluator.Special = _ => $"{rig.Engine.BindNumber("within")}";
        Exception? cause = Check.Fails(ErrorCode.Host, () => rig.Text("${_since}")).InnerException;
        Check.Equal(true, cause is InvalidOperationException);
    }

#if NET
    public static void AnUndisposedRegexDoesNotKeepAPluginLoaded()
    {
        WeakReference context = LoadAndUnload();
        for (int i = 0; i < 20 && context.IsAlive; i++)
            StressTests.Collect();
        Check.Equal(false, context.IsAlive);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference LoadAndUnload()
    {
        var context = new System.Runtime.Loader.AssemblyLoadContext("plugin", isCollectible: true);
        context.LoadFromAssemblyPath(typeof(Engine).Assembly.Location);
        context.LoadFromAssemblyPath(typeof(Plugin).Assembly.Location)
            .GetType(typeof(Plugin).FullName!)!.GetMethod(nameof(Plugin.Start))!.Invoke(null, null);
        context.Unload();
        return new WeakReference(context);
    }

    private static class Plugin
    {
        private static readonly Rig Kept = new();
        private static readonly CompiledExpression Regex =
            Kept.Engine.CompileTemplate("${f:match(abc):b}");

        public static void Start() => Check.Equal("1", Kept.Evaluator.EvaluateText(Regex));
    }
#endif
}
