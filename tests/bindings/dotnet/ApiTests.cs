using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Trigex.Tests;

internal static class ApiTests
{
    public static void TheManualsExamplesPrintWhatItSays()
    {
        Check.Equal("Go SE", OutputOf("Example"));
        Check.Equal(true, Regex.IsMatch(OutputOf("DrawingExample"), @"(?m)^fan:( [\d.,]+){20}"));
    }

    private static string OutputOf(string example)
    {
        TextWriter console = Console.Out;
        using var printed = new StringWriter();
        Console.SetOut(printed);
        try
        {
            Type.GetType(example, throwOnError: true)!.GetMethod("Run")!.Invoke(null, null);
        }
        finally
        {
            Console.SetOut(console);
        }
        return printed.ToString().Trim();
    }

    public static void TheTwoHalvesHaveOneVersion() =>
        Check.Equal(typeof(Engine).Assembly.GetName().Version!.ToString(3), NativeLoader.Version);

    public static void SpansAreStringIndices()
    {
        using var rig = new Rig();
        const string Source = "目标😀 ${n: distanse(3)}";
        TrigexException fault = Check.Fails(ErrorCode.Name, () => rig.Text(Source));
        Check.Equal(Source, fault.Expression);
        Check.Equal("distanse", Source.Substring(fault.Start, fault.Length));
        Check.Equal("did you mean 'distance'?", fault.Hint);
    }

    public static void AFaultShowsThePastedText()
    {
        using var rig = new Rig();
        rig.State.Set(Store.Captures, "x", "北");
        TrigexException fault = Check.Throws<TrigexException>(() => rig.Number("1 + ${x}"));
        Check.Equal("北", fault.Pasted.Substring(fault.PastedStart, fault.PastedLength));
    }

    public static void CapturesComeFromAMatch()
    {
        using var rig = new Rig();
        rig.State.SetCaptures(Regex.Match("14:北 7", @"(?<id>\d+):(\w)(?<no>x)? (?<9>\d)"));
        Check.Equal("14:北 7|北|14|14||7", rig.Text("${0}|${1}|${2}|${id}|${no}|${9}"));
        rig.State.SetCaptures(Regex.Match("a", "(a)"));
        Check.Equal("a", rig.Text("${1}"));
        Check.Fails(ErrorCode.Name, () => rig.Text("${id}"));
    }

    public static void GameTextStaysText()
    {
        using var rig = new Rig();
        rig.State.Set(Store.Captures, "chat", "${n:1+1}");
        Check.Equal("${n:1+1}", rig.Text("${chat}"));
        rig.Evaluator.ExpandGameText = true;
        Check.Equal("2", rig.Text("${chat}"));
    }

    public static void OddTextSurvives()
    {
        using var rig = new Rig();
        rig.State.Set(Store.Scalars, "v", "a\0b\ud800");
        Check.Equal("a\0b\ufffd", rig.Text("${v:v}"));
        Check.Equal("", rig.Text(""));
        Check.Throws<ArgumentException>(() => rig.State.Set(Store.Scalars, "v\0w", ""));
    }

    public static void TheCultureHasNoEffect()
    {
        var commas = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        commas.NumberFormat.NumberDecimalSeparator = ",";
        CultureInfo before = CultureInfo.CurrentCulture;
        CultureInfo.CurrentCulture = commas;
        using var rig = new Rig();
        rig.State.UpdateEntity(new Entity(0x10000001) { ["X"] = 1.5f });
        using CompiledExpression half =
            rig.Engine.CompileFormula("vec(${_entity[10000001].X}, 1/4)");
        string printed = rig.Evaluator.EvaluateText(half);
        CultureInfo.CurrentCulture = before;
        Check.Equal("1.5, 0.25", printed);
    }

    public static void RegexesAndCaseAreDotNets()
    {
        using var rig = new Rig();
        Check.Equal("1", rig.Text("${f:match(aaab):(?<=a+)b}"));
        Check.Equal("东", rig.Text("${f:capture(😀北东, side):北(?<side>.)}"));
        Check.Equal("😀", rig.Text("${f:capture(😀北, 1):(.)}"));
        Check.Equal("", rig.Text("${f:capture(a, 7):(a)}"));
        Check.Equal("ÉΘЯ éθя", rig.Text("${f:toupper:éθя} ${f:tolower:ÉΘЯ}"));
        TrigexException fault = Check.Fails(ErrorCode.Regex, () => rig.Text("${f:match(a):[a}"));
        Check.Equal(true, fault.InnerException is ArgumentException);
    }

    public static void ARunawayRegexIsStopped()
    {
        using var rig = new Rig(engine => engine.SetLimit(Limit.RegexSteps, 1000));
        string template = "${f:match(" + new string('a', 60) + "!):^(a|aa)+\\1b}";
        TrigexException fault = Check.Fails(ErrorCode.Limit, () => rig.Text(template));
        Check.Equal(true, fault.InnerException is RegexMatchTimeoutException);
    }

    public static void ChineseIsConvertedOnWindowsOnly()
    {
        using var rig = new Rig();
        if (RuntimeInformation.IsOSPlatform(OSPlatform.Windows))
            Check.Equal("东 東", rig.Text("${f:tosimpcn:東} ${f:totradcn:东}"));
        else
            Check.Throws<TrigexException>(() => rig.Text("${f:tosimpcn:東}"));
    }

    public static void VariablesComeAndGo()
    {
        using var rig = new Rig();
        rig.State.SetList(Store.Lists, "order", ["old"]);
        rig.State.SetList(Store.Lists, "order", ["MT", "ST"]);
        rig.State.Set(Store.Scalars, "phase", "2");
        Check.Equal("2 ST 2", rig.Text("${l:order.size} ${l:order[2]} ${v:phase}"));
        rig.State.Remove(Store.Scalars, "phase");
        Check.Equal("MT", rig.Text("${l:order[1]}${v:phase}"));
        rig.State.Clear();
        Check.Equal("", rig.Text("${l:order[1]}"));
    }

    public static void EntitiesAreUpdatedAndRemoved()
    {
        using var rig = new Rig();
        rig.State.UpdateEntity(new Entity(0x10000001) { ["Name"] = "Alpha", ["InParty"] = true });
        rig.State.UpdateEntity(new Entity(0x10000002) { ["Name"] = "Beta", ["InParty"] = true });
        rig.State.UpdateEntity(new Entity(0x10000001)
        {
            ["TargetID"] = 0x10000002L,
            Statuses = [new StatusEffect(50, timer: 9.5f, stack: 3)],
        });
        rig.State.PlayerId = 0x10000001;
        rig.State.SetPartyOrder(0x10000002, 0x10000001);
        Check.Equal("Alpha Beta Beta", rig.Text("${_me} ${_tgt.Name} ${_party[1].Name}"));
        Check.Equal("9.5, 3", rig.Text("${_me.StatusTimer(50), StatusStack(50)}"));
        rig.State.RemoveEntity(0x10000002);
        Check.Equal("0 1", rig.Text("${_tgt.Exist} ${_me.Exist}"));
        rig.State.ClearEntities();
        Check.Equal("0", rig.Text("${_me.Exist}"));
        Check.Throws<ArgumentException>(() => new Entity(1)["Nmae"] = "typo");
        Check.Fails(ErrorCode.Value, () => rig.State.UpdateEntity(new Entity(1) { ["X"] = "far" }));
    }

    public static void ColumnsReportTheRowsThatFail()
    {
        int x = 0, boss = 0;
        using var rig = new Rig(
            engine => (x, boss) = (engine.BindNumber("x"), engine.BindVector("b")));
        using CompiledExpression formula = rig.Engine.CompileFormula("b * sqrt(x)");
        rig.Evaluator.SetInput(boss, 1, 10);
        double[] xs = new double[3], ys = new double[3];
        Check.Equal(1, rig.Evaluator.EvaluateColumns(formula, [[4, -1, 9]], xs, ys));
        Check.Equal(true, xs.SequenceEqual([2, double.NaN, 3]) && ys[2] == 30);

        Check.Throws<TrigexException>(() => rig.Evaluator.EvaluateColumns(formula, [null], xs));
        Check.Throws<ArgumentException>(
            () => rig.Evaluator.EvaluateColumns(formula, [[1]], xs, ys));
        Check.Throws<ArgumentException>(() => rig.Evaluator.EvaluateColumns(formula, [xs], xs, ys));
        Check.Throws<ArgumentOutOfRangeException>(() => rig.Evaluator.SetInput(1023, 1, 2));
    }

    public static void ConditionsAreCompared()
    {
        using var rig = new Rig();
        using CompiledExpression two = rig.Engine.CompileFormula("1 + 1");
        using CompiledExpression one = rig.Engine.CompileFormula("1");
        Check.Equal(true, rig.Evaluator.Compare("NumericGreater", two, one));
        Check.Equal(false, rig.Evaluator.Compare("NumericGreater", one, two));
        Check.Equal(true, rig.Evaluator.Compare("NumericTrue", one, null));
        Check.Throws<ArgumentException>(() => rig.Evaluator.Compare("Bigger", one, two));
    }

    public static void LintFindsTraps()
    {
        using var engine = new Engine();
        Finding finding = engine.Lint("北 ${n:${x}^2}", Mode.Template).Single();
        Check.Equal((Severity.Warning, "pasted-sign"), (finding.Severity, finding.Code));
        Check.Equal("北 ${n:".Length, finding.Start);
    }

    public static void ASeedRepeats()
    {
        using var rig = new Rig();
        rig.Evaluator.Seed(7);
        double first = rig.Number("random(0, 1000000000)");
        rig.Evaluator.Seed(7);
        Check.Equal(first, rig.Number("random(0, 1000000000)"));
    }

    public static void MisuseThrows()
    {
        using var rig = new Rig(engine => engine.SetLimit(Limit.Nesting, 3));
        using var other = new Engine();
        Check.Fails(ErrorCode.Limit, () => rig.Number("((((1))))"));
        Check.Fails(ErrorCode.Usage, () => other.SetLimit(Limit.Text, -1));
        Check.Fails(ErrorCode.Usage, () => rig.Evaluator.Evaluate(other.CompileFormula("1")));
        Check.Fails(ErrorCode.Usage, () => rig.State.Set((Store)99, "a", "b"));

        CompiledExpression gone = rig.Engine.CompileFormula("1");
        gone.Dispose();
        Check.Throws<ObjectDisposedException>(() => rig.Evaluator.Evaluate(gone));
        rig.Dispose();
        Check.Throws<ObjectDisposedException>(() => rig.Evaluator.SetInput(0, 1));
        Check.Throws<ObjectDisposedException>(() => rig.State.Clear());
        Check.Throws<ObjectDisposedException>(() => rig.Engine.CompileFormula("1"));
    }
}
