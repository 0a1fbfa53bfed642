using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

namespace Trigex.Tests;

/// <summary>Packs, logs and the simulator.</summary>
internal static class PackTests
{
    private const string Zone = "01|2025-03-01T20:15:00.0000000+01:00|4D0|The Pit|0123456789abcdef";
    private const string Cast = "20|2025-03-01T20:15:07.0000000+01:00|40000001|Boss|9A01|Cleave|"
        + "10AA0001|Alpha|4.700|100.00|95.00|0.00|0.80|0123456789abcdef";

    private const string Chain = "tests/bindings/chain.xml";

    private const string Xml = """
        <?xml version="1.0" encoding="utf-8"?>
        <TriggernometryExport Version="1">
          <ExportedFolder Name="Raid" Enabled="true"><Triggers>
            <Trigger Name="Cleave" Enabled="true"
                RegularExpression="14:.{8}:(?&lt;who&gt;\w+):9A01:">
              <Actions>
                <Action OrderNumber="1" ActionType="Variable" VariableOp="SetString"
                  VariableName="caster" VariableExpression="${who}" />
                <Action OrderNumber="2" ActionType="UseTTS" UseTTSTextExpression="北 ${v:caster}"
                  ExecutionDelayExpression="2000" />
              </Actions>
            </Trigger>
            <Trigger Name="Broken" Enabled="true" RegularExpression=" 14:.*:9A02:">
              <Actions>
                <Action OrderNumber="1" ActionType="UseTTS" UseTTSTextExpression="北 ${n:sqr(4)}" />
              </Actions>
            </Trigger>
          </Triggers></ExportedFolder>
        </TriggernometryExport>
        """;

    private static Pack Read(Rig rig, string xml) => new(rig.Engine, Encoding.UTF8.GetBytes(xml));

    private static string Spoken(IEnumerable<Report> reports) => string.Join(", ", reports
        .Where(each => each.Kind == "tts").Select(each => each.Text).OrderBy(text => text![0]));

    private static MemoryStream FileOf(params string[] lines) =>
        new(Encoding.Unicode.GetBytes("\uFEFF" + string.Join("\r\n", lines)));

    public static void CheckNamesTheFaultAndItsPlace()
    {
        using var rig = new Rig();
        using Pack pack = Read(rig, Xml);
        Check.Equal("Cleave Broken", string.Join(" ", pack.Triggers));
        PackFinding fault =
            rig.Engine.Check(pack).Single(f => f.Finding.Severity == Severity.Error);
        Check.Equal(("Raid", "Broken", 15), (fault.Folder, fault.Trigger, fault.Line));
        Check.Equal("sqr", fault.Source.Substring(fault.Finding.Start, fault.Finding.Length));
        Check.Equal(fault.Source, fault.Part!.Attributes[fault.Attribute]);
        string message = Check.Fails(ErrorCode.Syntax, () => Read(rig, "\n<a")).Message;
        Check.Equal("line 2:", message.Substring(0, 7));
    }

    public static void APackMayBeInAChineseCodePage()
    {
        using var rig = new Rig();
        string xml = Xml.Replace("utf-8", "GB2312").Replace("北", "\u00B1\u00B1");
        using var pack = new Pack(rig.Engine, [.. xml.Select(c => (byte)c)]);
        PackPart action = pack.Parts[pack.Parts.Count - 1];
        Check.Equal("北 ${n:sqr(4)}", action.Attributes["UseTTSTextExpression"]);
    }

    public static void AWorldFollowsLines()
    {
        using var rig = new Rig();
        using var world = new World(rig.Engine, rig.State);
        using MemoryStream file = FileOf(Zone, "nonsense", Cast, "");
        Check.Equal("1 20", string.Join(" ", world.Follow(file).Select(line => line.Type)));
        Check.Equal("line 2:", world.TakeWarnings()[0].Substring(0, 7));
        Check.Equal(("The Pit", 0x4D0u), (world.Zone, world.ZoneId));
        Check.Equal("100, 95", rig.Text("${_entity[Boss].XY}"));
        Check.Equal("[20:15:07.000] StartsCasting 14:", world.Feed(Cast).Parsed.Substring(0, 32));
        Check.Throws<TrigexException>(() => world.Feed("nonsense"));

        Check.Fails(ErrorCode.Host, () => rig.Text("${_incombat}"));
        rig.Evaluator.World = world;
        Check.Equal("0", rig.Text("${_incombat}"));
        Check.Throws<InvalidOperationException>(
            () => new Simulator(rig.Engine, rig.State).Dispose());
        world.Dispose();
        Check.Throws<ObjectDisposedException>(() => world.Feed(Cast));
        new Simulator(rig.Engine, rig.State).Dispose();
    }

    public static void LiveLinesFireAndTheClockRunsDelays()
    {
        using var rig = new Rig();
        using var simulator = new Simulator(rig.Engine, rig.State);
        using (Pack pack = Read(rig, Xml))
            simulator.AddPack(pack);
        StressTests.Collect();
        Check.Equal(0, simulator.Feed(Cast).Count(report => report.Type == ReportType.Effect));
        Check.Equal("Boss", rig.State.Get(Store.Scalars, "caster"));
        Check.Equal(TimeSpan.FromSeconds(2), simulator.NextDue);
        Report said = simulator.Advance(TimeSpan.FromSeconds(3)).Single();
        Check.Equal(("tts", "北 Boss", "Cleave"), (said.Kind, said.Text, said.Trigger!.Name));
        Check.Equal((2.0, 3.0), (said.Time.TotalSeconds, simulator.Time.TotalSeconds));

        Report fault = simulator.Feed(Cast.Replace("9A01", "9A02")).Single(r => r.Kind == "error");
        Check.Equal((ErrorCode.Name, 6), (fault.Error!.Code, fault.Error.Start));
    }

    public static void AFileIsPlayedToTheEndAndSilenceIsExplained()
    {
        using var rig = new Rig();
        using var simulator = new Simulator(rig.Engine, rig.State) { Trace = true };
        using Pack pack = Read(rig, Xml);
        Check.Throws<ArgumentException>(() => simulator.Watch(pack.Triggers.Last()));
        simulator.AddPack(pack);
        simulator.Watch(pack.Triggers.Last());
        using MemoryStream file = FileOf(Zone, Cast, "");
        Report[] reports = [.. simulator.Play(file)];
        Check.Equal(9, reports.Single(report => report.Kind == "tts").Time.TotalSeconds);
        Check.Equal("Boss", reports.Single(report => report.Name == "who").Text);
        Check.Equal("no-match", simulator.Why(pack.Triggers.Last()).Single().Kind);
        Check.Equal("The Pit", simulator.World.Zone);
    }

    public static void ATimelineShowsWhatAReplacedPackChanges()
    {
        using var rig = new Rig();
        using var simulator = new Simulator(rig.Engine, rig.State);
        Pack pack = Read(rig, Xml);
        simulator.AddPack(pack);
        using var timeline = new Timeline(simulator);
        timeline.Start();
        Row[] rows = [.. timeline.Play(FileOf(Zone, Cast))];
        Report said = rows.Single(row => row.Report.Verb == "says").Report;
        Check.Equal((1, 1), (timeline.Summary.CallOuts, timeline.GetFireCount(said.Trigger!)));

        var edit = new Dictionary<(PackPart, string), string>();
        edit[(said.Part!, said.Attribute!)] = "<南>";
        edit[(said.Trigger!, "Description")] = "new";
        simulator.ReplacePack(pack, Read(rig, pack.Edit(edit)));
        pack.Dispose();
        timeline.Start();
        timeline.Expect(rows);
        Row[] changed = [.. timeline.Play(FileOf(Zone, Cast))];
        Check.Equal("new", simulator.Find("Cleave").Attributes["Description"]);
        Check.Equal("<南>", changed.Single(row => row.Change == RowChange.Added).Report.Text);
        Check.Equal("北 Boss", changed.Single(row => row.Change == RowChange.Removed).Report.Text);
    }

    public static void AListenerSeesTheFiringAndCannotFeed()
    {
        using var rig = new Rig();
        using var simulator = new Simulator(rig.Engine, rig.State);
        simulator.AddPack(Read(rig, Xml.Replace("UseTTS\" UseTTSText", "TextAura\" TextAura")));
        Firing? kept = null;
        string? seen = null;
        simulator.OnReport = (report, firing) =>
        {
            Check.Fails(ErrorCode.Busy, () => simulator.Feed(Cast));
            if (report.Kind == "text-aura" && firing.Save().Count > 1)
                (kept, seen) = (firing, firing.Expand("${who}"));
        };
        simulator.Observe(Zone);
        simulator.Feed(Cast);
        simulator.Advance(TimeSpan.FromSeconds(2));
        Check.Equal(("Boss", "The Pit"), (seen, simulator.World.Zone));
        Check.Throws<InvalidOperationException>(() => kept!.Expand("x"));
        rig.State.Set(Store.Scalars, "caster", "Add");
        Check.Equal("北 Add", simulator.GetAuras().Single().Text);
        simulator.Clear();
        Check.Equal(0, simulator.GetAuras().Count);
    }

    public static void AListenerActsAsACallbackDoesInTheGame()
    {
        using var rig = new Rig();
        using var simulator = new Simulator(rig.Engine, rig.State);
        simulator.AddPack(Pack.Load(rig.Engine, Chain));
        simulator.OnReport = (report, _) =>
        {
            if (report.Kind != "callback")
                return;
            rig.State.Set(Store.Scalars, "side", "left");
            simulator.Enable(simulator.Find("chain/answer"));
            Check.Equal(0, simulator.Send("answer").Count);
            simulator.Fire(simulator.Find("Shout"));
        };
        simulator.SetSeats("ST,MT,H1,H2,D1,D2,D3,D4");
        simulator.StandIn(DateTimeOffset.UtcNow);
        Check.Equal(0x10FF0002u, simulator.Seats[0]);
        Check.Equal("Hey, MT, left 2", Spoken(simulator.Send("ask")));
        simulator.Enable(simulator.Find("Chain", PartKind.Folder), false);
        Check.Equal("", Spoken([.. simulator.Send("ask"), .. simulator.RunUntilIdle()]));
        Check.Fails(ErrorCode.Name, () => simulator.Find("Nothing"));
    }

    public static void ATimelineFiresATriggerWithNoLog()
    {
        using var rig = new Rig();
        using var simulator = new Simulator(rig.Engine, rig.State);
        simulator.AddPack(Pack.Load(rig.Engine, Chain));
        using var timeline = new Timeline(simulator);
        timeline.Start(new TimelinePlan { Fire = simulator.Find("Answer"), Player = "H2" });
        Check.Equal("H2", Spoken(timeline.Play(Stream.Null).Select(row => row.Report)));
    }

    public static void ARepositoryIsReadWithThePlayersSwitches()
    {
        using var rig = new Rig();
        using var simulator = new Simulator(rig.Engine, rig.State);
        using Pack configuration = Pack.Load(rig.Engine, "tests/bindings/configuration.xml");
        Repository repository = configuration.Repositories.Single();
        Check.Equal("TriggernometryRepoBackups/9951112f8dd2b0e52597c27197f1121c.xml", repository.Path);
        simulator.AddPack(configuration);
        simulator.AddPack(repository.Read(File.ReadAllBytes(Chain)));
        simulator.StandIn(DateTimeOffset.UtcNow);
        Check.Equal("MT", Spoken(simulator.Send("answer")));
    }

    public static void TheFloorListsAShapeAndWhatItCovers()
    {
        using var rig = new Rig();
        using var simulator = new Simulator(rig.Engine, rig.State);
        simulator.AddPack(Pack.Load(rig.Engine, Chain));
        simulator.StandIn(DateTimeOffset.UtcNow);
        Check.Equal("draws", simulator.Fire(simulator.Find("Ring")).Single(r => r.IsDrawing).Verb);
        Drawing ring = simulator.GetFloor().Single();
        Check.Equal(("circle", 5.0, 8), (ring.Shape, ring.Radius, ring.Inside.Count));
        Check.Equal("Ring", simulator.GetCovering(100, 108).Single().Trigger!.Name);
        Check.Equal(0, simulator.GetCovering(100, 108.1).Count);
        simulator.Advance(TimeSpan.FromSeconds(3));
        Check.Equal(0, simulator.GetFloor().Count);
    }

    public static void APackTestFailsJustTheRunsThatDiffer()
    {
        using var rig = new Rig();
        PackTest ReadTest(string text) => new(rig.Engine, Encoding.UTF8.GetBytes(text));
        using PackTest test =
            ReadTest("pack chain.xml\nvary _me = party\nfire Ring\nfire Answer\nsays H1");
        test.AddPack(Pack.Load(rig.Engine, $"tests/bindings/{test.WantedPacks.Single().Path}"));
        var runs = Enumerable.Range(0, test.Summary.RunCount).Select(index => test.Play(index));
        Check.Equal("H1", runs.Single(run => run.Failure is null).Seat);
        TestGroup group = test.Summary.Groups.Single();
        Check.Equal((7, 5, "Answer"), (group.Count, group.Failure.Line, group.Failure.Trigger!.Name));

        int mostShapes = 0;
        test.Play(0, _ => mostShapes = Math.Max(mostShapes, test.GetFloor().Count));
        Check.Equal(1, mostShapes);
        Check.Equal(2, Check.Fails(ErrorCode.Syntax, () => ReadTest("pack a.xml\nsyas H1")).Line);
    }

    public static void ATestThatIsMadeFromALogPasses()
    {
        using var rig = new Rig();
        using Pack pack = Read(rig, Xml);
        var plan = new TestPlan { Packs = [(pack, "raid.xml")] };
        string text = PackTest.Make(rig.Engine, FileOf(Zone, Cast), plan);
        Check.Equal(true, text.Split('\n').Contains("says 北 Boss"));
        using var test = new PackTest(rig.Engine, Encoding.UTF8.GetBytes(text));
        test.AddPack(pack);
        Check.Equal((true, null), (test.IsUnedited, test.Play(0).Failure));
    }

    public static void ABaselineHidesWhatItLists()
    {
        using var rig = new Rig();
        using Pack pack = Read(rig, Xml);
        var options = new ReviewOptions { Off = ["all"] };
        ReviewSummary first = rig.Engine.Review(options, pack);
        Check.Equal((1, "Broken"), (first.Errors, first.Findings.Single().Trigger));
        options.Baseline = Encoding.UTF8.GetBytes(first.Baseline);
        Check.Equal(1, rig.Engine.Review(options, pack).Known);
    }
}
