using System;
using System.IO;
using System.Linq;

namespace Trigex.Tests;

/// <summary>The host for tests/bindings/same_timeline.py.</summary>
internal static class TimelineRunner
{
    public static int Run()
    {
        Messages.Language = "en";
        using var engine = new Engine();
        using var input = new StreamReader(Console.OpenStandardInput());
        while (input.ReadLine()?.Split('\t') is { } fields)
            Console.WriteLine(Play(engine, fields[0], fields[1], fields[2], fields[3]));
        return 0;
    }

    private static string Play(
        Engine engine, string packPath, string logPath, string player, string seats)
    {
        using var state = new State(engine);
        using var simulator = new Simulator(engine, state);
        using Pack pack = Pack.Load(engine, packPath);
        simulator.AddPack(pack);
        simulator.SetSeats(seats);
        using var timeline = new Timeline(simulator);
        using FileStream log = File.OpenRead(logPath);
        timeline.Start(new TimelinePlan { Player = player.Length > 0 ? player : null });
        var effects = timeline.Play(log).Where(row => row.Report.Type == ReportType.Effect);
        return $"[{string.Join(",", effects.Select(ToJson))}]";
    }

    private static string ToJson(Row row)
    {
        string?[] texts = [row.Trigger, row.Report.Kind, row.Report.Name, row.Report.Text];
        return FormattableString.Invariant(
            $"[{row.Report.Time.TotalMilliseconds},{string.Join(",", texts.Select(Quote))}]");
    }

    private static string Quote(string? text) =>
        text is null ? "null" : $"\"{string.Concat(text.Select(unit => $"\\u{(int)unit:x4}"))}\"";
}
