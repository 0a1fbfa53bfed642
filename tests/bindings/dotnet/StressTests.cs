using System;
using System.Linq;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;

namespace Trigex.Tests;

internal static class StressTests
{
    private const string EveryCallback =
        "${_since} ${_entity[10000001].Name} ${n:twice(${1})} ${f:capture(${_since}, 1):(\\d+)}";

    internal static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    /// <summary>Only the evaluator and the expression are still referred to afterwards.</summary>
    private static (Evaluator, CompiledExpression) Orphans(int number, Action inCallback)
    {
        T After<T>(T value)
        {
            inCallback();
            return value;
        }
        var rig = new Rig(engine => engine.BindFunction("twice", 1, 1, a => After(2 * a[0])));
        rig.State.SetCaptures(Regex.Match($"{number}", "(.+)"));
        rig.Evaluator.Special = _ => After($"s{number}");
        rig.Evaluator.FindEntity = id => After(new Entity(id) { ["Name"] = $"e{number}" });
        return (rig.Evaluator, rig.Engine.CompileTemplate(EveryCallback));
    }

    private static void UseOrphans(int number, Action inCallback)
    {
        (Evaluator evaluator, CompiledExpression template) = Orphans(number, inCallback);
        Check.Equal($"s{number} e{number} {2 * number} {number}", evaluator.EvaluateText(template));
    }

    private static void OnThreads(int count, Action<int> work) => Task.WaitAll(Enumerable
        .Range(0, count)
        .Select(i => Task.Factory.StartNew(() => work(i), TaskCreationOptions.LongRunning))
        .ToArray());

    public static void CollectionsInsideCallbacksFreeNothingInUse()
    {
        for (int i = 0; i < 30; i++)
            UseOrphans(i, Collect);
    }

    public static void UndisposedObjectsAreFinalisedOnBusyThreads() => OnThreads(4, thread =>
    {
        for (int i = 0; i < 1000; i++)
        {
            UseOrphans(i, () => { });
            if (i % 50 == thread)
                GC.Collect();
        }
    });

    public static void ObjectsMayBeDisposedInAnyOrder()
    {
        var random = new Random(1);
        for (int i = 0; i < 200; i++)
        {
            var rig = new Rig();
            CompiledExpression template = rig.Engine.CompileTemplate("${f:match(ab):${v:p}}");
            rig.State.Set(Store.Scalars, "p", "b$");
            IDisposable[] parts = [rig.Engine, rig.State, rig.Evaluator, template];
            bool usable = true;
            foreach (IDisposable part in parts.OrderBy(_ => random.Next()))
            {
                part.Dispose();
                usable &= part is Engine or State;
                if (usable)
                    Check.Equal("1", rig.Evaluator.EvaluateText(template));
            }
        }
    }

    public static void CallbacksThatReferToTheirOwnersDoNotLeak()
    {
        var owners = new WeakReference[100];
        // Mono scans stacks conservatively, so the objects are made on one that then ends.
        var maker = new Thread(() =>
        {
            for (int i = 0; i < owners.Length; i++)
            {
                var rig = new Rig(
                    engine => engine.BindFunction("f", 0, 0, _ => engine.GetHashCode()));
                rig.Evaluator.Special = _ => rig.ToString();
                owners[i] = new WeakReference(rig.Engine);
            }
        });
        maker.Start();
        maker.Join();
        Collect();
        Check.Equal(true, owners.Count(owner => owner.IsAlive) <= 1);
    }

    public static void ThreadsMayShareAStateAndAnEvaluator()
    {
        using var rig = new Rig();
        using CompiledExpression balance =
            rig.Engine.CompileFormula("${l:a.size} * ${l:a[1]} - ${l:a.sum}");
        rig.State.SetList(Store.Lists, "a", ["1"]);
        OnThreads(4, thread =>
        {
            for (int i = 1; i < 2000; i++)
            {
                rig.State.SetList(Store.Lists, "a", Enumerable.Repeat($"{i + thread}", 1 + i % 9));
                Check.Equal(0, rig.Evaluator.EvaluateNumber(balance));
            }
        });
    }
}
