using System;
using System.Collections.Generic;
using System.Linq;

namespace Trigex.Tests;

internal static class CallbackTests
{
    private static Entity[] Party =>
    [
        new(0x10000001) { ["Name"] = "Alpha", ["X"] = 90 },
        new(0x10000002) { ["Name"] = "测试", ["X"] = 110.5 },
    ];

    public static void SpecialNamesAskTheStateFirst()
    {
        using var rig = new Rig();
        rig.Evaluator.Special = body => body == "_const[None]" ? null : $"<{body}>";
        rig.State.Set(Store.Specials, "_since", "3");
        Check.Equal("3 <_const[端口]> ", rig.Text("${_since} ${_const[端口]} ${_const[None]}"));
    }

    public static void EntitiesAreFoundById()
    {
        using var rig = new Rig();
        rig.Evaluator.FindEntity = id => Party.FirstOrDefault(entity => entity.Id == id);
        Check.Equal("10000002, 测试, 110.5", rig.Text("${_entity[10000002].ID, Name, X}"));
        Check.Equal("0", rig.Text("${_entity[10000003].Exist}"));
    }

    public static void EntitiesAreListedOncePerEvaluation()
    {
        using var rig = new Rig();
        int calls = 0;
        rig.Evaluator.ListEntities = () =>
        {
            calls++;
            return Party;
        };
        const string Three = "${_entity[X > 100].Name} ${_entity[Alpha].X} ${_entity[10000001].X}";
        Check.Equal("测试 90 90", rig.Text(Three));
        Check.Equal("测试 90 90", rig.Text(Three));
        Check.Equal(2, calls);
    }

    public static void FunctionsGetTheirArguments()
    {
        using var rig = new Rig(
            engine => engine.BindFunction("total", 1, int.MaxValue, a => a.Sum()));
        Check.Equal(7, rig.Number("total(1, 2, total(4))"));
    }

    public static void AnExceptionBecomesTheInnerOne()
    {
        var thrown = new KeyNotFoundException("no such thing");
        using var rig = new Rig(engine => engine.BindFunction("bad", 0, 1, _ => throw thrown));
        rig.Evaluator.Special = _ => throw thrown;
        rig.Evaluator.FindEntity = _ => throw thrown;
        rig.Evaluator.ListEntities = () => Party.Select<Entity, Entity>(_ => throw thrown);
        string[] sources =
            ["${_since}", "${_entity[10000001].X}", "${_entity[A].X}", "${n:bad(1)}"];
        foreach (string source in sources)
        {
            Check.Equal<Exception?>(
                thrown, Check.Fails(ErrorCode.Host, () => rig.Text(source)).InnerException);
        }
        Check.Equal(null, Check.Fails(ErrorCode.Math, () => rig.Number("1/0")).InnerException);
        Check.Equal(2, rig.Number("1 + 1"));
    }

    public static void AnExceptionMayItselfBeBroken()
    {
        using var rig = new Rig();
        rig.Evaluator.Special = _ => throw new BrokenException();
        Check.Fails(ErrorCode.Host, () => rig.Text("${_since}"));
    }

    public static void ACallbackCannotChangeWhatCalledIt()
    {
        using var rig = new Rig();
        using var second = new Evaluator(rig.Engine, rig.State);
        using CompiledExpression inner = rig.Engine.CompileTemplate("${v:a}");
        rig.State.Set(Store.Scalars, "a", "kept");
        rig.Evaluator.Special = _ =>
        {
            Check.Fails(ErrorCode.Busy, () => rig.Text("x"));
            Check.Fails(ErrorCode.Busy, () => rig.State.Set(Store.Scalars, "a", "lost"));
            return second.EvaluateText(inner);
        };
        Check.Equal("kept", rig.Text("${_since}"));
    }

    public static void ACallbackMayDisposeEverything()
    {
        using var rig = new Rig();
        CompiledExpression template = rig.Engine.CompileTemplate("${_since} ${v:a}");
        rig.State.Set(Store.Scalars, "a", "alive");
        rig.Evaluator.Special = _ =>
        {
            template.Dispose();
            rig.Dispose();
            StressTests.Collect();
            return "still";
        };
        Check.Equal("still alive", rig.Evaluator.EvaluateText(template));
    }

    private sealed class BrokenException : Exception
    {
        public override string Message => throw new NotSupportedException();
    }
}
