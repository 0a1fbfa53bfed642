using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Trigex.Tests;

internal static class InspectionTests
{
    public static void ExplainTellsStepsTrapsAndFaults()
    {
        using var rig = new Rig();
        using CompiledExpression formula = rig.Engine.CompileFormula("${北}^2");
        Explanation failed = rig.Evaluator.Explain(formula);
        Check.Equal((false, ErrorCode.Name), (failed.Result.HasValue, failed.Error!.Code));

        rig.State.Set(Store.Captures, "北", "-3");
        Explanation seen = rig.Evaluator.Explain(formula);
        Check.Equal(-9, seen.Result!.Value.X);
        Check.Equal("-3^2", seen.Steps.Single(step => step.Kind == StepKind.Pasted).Text);
        Check.Equal(("-3", 4), (seen.Steps[0].Value, seen.Steps[0].Length));
        Check.Equal("pasted-sign", seen.Findings.Single().Code);
    }

    public static void ReadsAndMissesHaveTheirPlaces()
    {
        using var rig = new Rig();
        using CompiledExpression template = rig.Engine.CompileTemplate("北${v:a}${_me.X}");
        IReadOnlyList<Read> reads = template.GetReads();
        Check.Equal((Store.Scalars, "a", 1), (reads[0].Store, reads[0].Name, reads[0].Start));
        Check.Equal((ReadKind.Entity, null), (reads[1].Kind, reads[1].Store));
        rig.State.Set(Store.Scalars, "a", "");
        rig.Evaluator.Evaluate(template);
        Check.Equal("_me", rig.Evaluator.GetMisses(template).Single().Name);
    }

    public static void CompletionKnowsTheReferenceAndTheState()
    {
        using var rig = new Rig();
        Completion call = rig.Engine.Complete("北 ${n:knockb", Mode.Template).Single();
        Check.Equal(("knockback(", 6), (call.Text, call.Start));
        Check.Equal(Reference.Topics.Single(topic => topic.Names[0] == "knockback"), call.Topic);
        Check.Equal("knockback", call.Topic!.TrigexOnlyNames[0]);
        rig.State.Set(Store.Scalars, "phase", "1");
        Completion name = rig.Engine.Complete("${v:ph", Mode.Template, rig.State).Single();
        Check.Equal(("phase", null), (name.Text.TrimEnd('}'), name.Topic));
    }

    public static void AConvertedFormulaHasTheSameValueAndNoExtras()
    {
        using var rig = new Rig();
        string plain = rig.Engine.Convert("rad2deg(2π)", Mode.Formula);
        Check.Equal(0, rig.Engine.Lint(plain, Mode.Formula).Count);
        Check.Equal(360, Math.Round(rig.Number(plain), 9));
        Check.Fails(ErrorCode.Unsupported, () => rig.Engine.Convert("vec(1, 2)", Mode.Formula));
    }

    public static void AStateSurvivesItsFileAndIsReadBack()
    {
        using var first = new Rig();
        first.State.Set(Store.Scalars, "北", "in");
        first.State.SetList(Store.Lists, "l", ["a", "b"]);
        first.State.SetEmpty(Store.Lists, "none");
        first.State.SetKey(Store.Dicts, "d", "Key", "v");
        first.State.SetCell(Store.PersistentTables, "t", 2, 1, "c");
        first.State.UpdateEntity(new(0x10000001) { ["X"] = 1.5, Statuses = [new(50, 9, 2)] });
        string file = first.State.Save(
            new Dictionary<string, Result> { ["θ"] = new(0.8), ["boss"] = new(100, 95) });

        using var rig = new Rig();
        State state = rig.State;
        state.Set(Store.Scalars, "old", "1");
        byte[] faulty = Encoding.UTF8.GetBytes("""{"scalars": {"new": 1}, "lists": 5}""");
        Check.Throws<TrigexException>(() => state.Load(faulty));
        Check.Equal("old", state.GetNames(Store.Scalars).Single());

        IReadOnlyDictionary<string, Result> names = state.Load(Encoding.UTF8.GetBytes(file));
        Check.Equal("0.8 100, 95", $"{names["θ"]} {names["boss"]}");
        Check.Equal(("in", null), (state.Get(Store.Scalars, "北"), state.Get(Store.Scalars, "old")));
        Check.Equal("l none", string.Join(" ", state.GetNames(Store.Lists)));
        Check.Equal("a b", string.Join(" ", state.GetList(Store.Lists, "l")!));
        Check.Equal(0, state.GetList(Store.Lists, "none")!.Count);
        Check.Equal("v", state.GetDict(Store.Dicts, "d")!["KEY"]);
        Check.Equal("c", state.GetTable(Store.PersistentTables, "t")![0][1]);
        Entity entity = state.GetEntity(0x10000001)!;
        Check.Equal((1.5, 2), ((double)entity["PosX"]!, (int)entity.Statuses![0].Stack));
        first.State.SetEntities(state.GetEntities());
        Check.Equal(state.Save(), first.State.Save());
        Check.Throws<ArgumentException>(() => state.Get(Store.Lists, "l"));
    }

    public static void AnEditorGetsColoursAndSignaturesInStringIndices()
    {
        using var engine = new Engine();
        Segment last = engine.Highlight("θ(1, 22", Mode.Formula).Single(it => it.Length > 1);
        Check.Equal((Syntax.Number, 5, 2, 1), (last.Syntax, last.Start, last.Length, last.Depth));
        Signature call = engine.GetSignature("roundir(θ, ", Mode.Formula)!;
        Check.Equal(("roundir", 1), (call.Topic.Names[0], call.Argument));
        Check.Equal(null, engine.GetSignature("1 +", Mode.Formula));
    }

    public static void ANameHasASpellingUntilItIsUnbound()
    {
        using var engine = new Engine();
        engine.BindNumber("r");
        using CompiledExpression twice = engine.CompileFormula("2r");
        var spellings = new Dictionary<string, string> { ["r"] = "8" };
        using var rig = new Rig();
        Check.Equal(16, rig.Number(engine.Convert("2r", Mode.Formula, spellings)));
        Check.Equal(true, twice.IsCurrent);
        engine.Unbind("r");
        Check.Equal(false, twice.IsCurrent);
        Check.Fails(ErrorCode.Name, () => engine.CompileFormula("2 * r"));
    }

    public static void AComparisonSaysWhichSideFailed()
    {
        using var rig = new Rig();
        rig.State.Set(Store.Captures, "x", "0");
        using CompiledExpression one = rig.Engine.CompileFormula("1");
        using CompiledExpression faulty = rig.Engine.CompileFormula("1 / ${x}");
        TrigexException error =
            Check.Fails(ErrorCode.Math, () => rig.Evaluator.Compare("NumericLess", one, faulty));
        Check.Equal((true, faulty.Source), (error.IsOnRightSide, error.Expression));
        Check.Equal("0", rig.Evaluator.LookUp("x"));
    }

    public static void VariablesAreSetAsPeopleTypeThem()
    {
        using var rig = new Rig();
        rig.State.SetTyped(Store.Lists, "sides", "左，右");
        rig.Evaluator.Assign("d:spot = MT=1, ST=2");
        Check.Equal("右 2", rig.Text("${l:sides[2]} ${d:spot[ST]}"));
        Check.Equal("左, 右", rig.State.GetTyped(Store.Lists, "sides"));
    }

    public static void AFormulaForTheGameHasNoAdditions()
    {
        using var rig = new Rig();
        double Run(string source) =>
            rig.Evaluator.EvaluateNumber(rig.Engine.CompileForGame(source, Mode.Formula));
        Check.Equal(6, Run("2 * 3"));
        Check.Fails(ErrorCode.NotInGame, () => Run("2π"));
    }
}
