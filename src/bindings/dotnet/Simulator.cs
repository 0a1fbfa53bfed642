using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Trigex.Interop;

namespace Trigex;

/// <summary>
/// Runs packs on log lines as Triggernometry would, and reports what they would do. Nothing is
/// played or sent. Any thread may use it, and calls take turns with all others on its state.
/// </summary>
public sealed unsafe class Simulator : IDisposable
{
    /// <summary>The usual wait for delayed actions after a log's last line.</summary>
    public static readonly TimeSpan RunOn = TimeSpan.FromMilliseconds(Native.TX_RUN_ON);

    private static readonly NativeReportFn Hear = (user, report) =>
        Callback.Target<Collector<NativeReport, Report>>(user)?.Add(user, report);

    private readonly SimulatorHandle handle;
    private readonly Collector<NativeReport, Report> reports;
    private readonly List<Pack> packs = [];
    private bool trace, anyZone;

    /// <summary>A state can have only one simulator, or one world, at a time.</summary>
    public Simulator(Engine engine, State state)
    {
        if (state is null)
            throw new ArgumentNullException(nameof(state));
        var reader = new LogReader(engine);
        reports = new Collector<NativeReport, Report>(ReadReport);
        lock (state.SyncRoot)
        {
            World.RequireFree(state);
            using var use = new EngineUse(engine.Handle);
            handle = Native.tx_simulator_new(
                use.Handle, state.Handle, new WorldHandle(), Hear, reader.Handle.PointTo(reports));
            if (handle.IsInvalid)
                TrigexException.Check(ErrorCode.Memory);
            handle.DependOn(state.Handle);
            handle.DependOn(reader.Handle);
            World = new World(state, reader, handle);
        }
    }

    /// <summary>Has the player, the zone, the party and the pull.</summary>
    public World World { get; }

    /// <summary>Whether to report matches, captures, conditions and changes too.</summary>
    public bool Trace
    {
        get => trace;
        set => trace = SetOption(NativeSimulatorOption.Trace, value);
    }

    /// <summary>Whether every zone filter passes.</summary>
    public bool AnyZone
    {
        get => anyZone;
        set => anyZone = SetOption(NativeSimulatorOption.AnyZone, value);
    }

    /// <summary>The clock, from the first line on.</summary>
    public TimeSpan Time => World.Use(() => Report.Span(Native.tx_simulator_time(handle)));

    /// <summary>The <see cref="Time"/> when the next delayed action is due, if any.</summary>
    public TimeSpan? NextDue => World.Use<TimeSpan?>(() =>
        Native.tx_simulator_next_due(handle) is >= 0 and var due ? Report.Span(due) : null);

    /// <summary>Adds a pack's triggers. Notes about it come with the next reports.</summary>
    public void AddPack(Pack pack) => World.Change(error =>
    {
        handle.DependOn(pack?.Handle ?? throw new ArgumentNullException(nameof(pack)));
        packs.Add(pack);
        ErrorCode status = Native.tx_simulator_add_pack(handle, pack.Handle, error);
        if (status != ErrorCode.None)
            packs.RemoveAt(packs.Count - 1);
        return status;
    });

    /// <summary>Sets the seed of <c>random()</c> and <c>randjoin</c>; at first 0.</summary>
    public void Seed(ulong seed) => World.Change(_ =>
    {
        Native.tx_simulator_seed(handle, seed);
        return ErrorCode.None;
    });

    /// <summary>Runs all that is due up to one line, network or parsed, and that line.</summary>
    /// <exception cref="TrigexException">It is no log line.</exception>
    public IReadOnlyList<Report> Feed(string line) =>
        World.Use(() => PlayLine(World.Reader.ReadLine(line)));

    /// <summary>Moves the clock on without a line, and runs what falls due.</summary>
    public IReadOnlyList<Report> Advance(TimeSpan by) => World.Use(() =>
    {
        double until = Native.tx_simulator_time(handle) + by.TotalMilliseconds;
        TrigexException.Check(error => Native.tx_simulator_run_until(handle, until, error));
        return reports.Take();
    });

    /// <summary>
    /// Runs a whole log file and then <see cref="RunOn"/>, as the reports are asked for. Lines that
    /// cannot be read are left out, and <see cref="World.TakeWarnings"/> has them.
    /// </summary>
    public IEnumerable<Report> Play(Stream file) => World.Reader.Each(file, World, PlayLine)
        .Concat(new[] { RunOn }.Select(Advance))
        .SelectMany(batch => batch);

    /// <summary>From now on, notes what stops a trigger, for <see cref="Why"/>.</summary>
    public void Watch(PackPart trigger) => World.Use(() =>
        RequireTrigger(Native.tx_simulator_watch(handle, AddressOf(trigger))));

    /// <summary>A refusal for each kind of thing that has stopped a watched trigger.</summary>
    public IReadOnlyList<Report> Why(PackPart trigger) => World.Use(() =>
    {
        var reasons = new Collector<NativeReport, Report>(ReadReport);
        RequireTrigger(Native.tx_simulator_why(handle, AddressOf(trigger), reasons.Add, default));
        return reasons.Take();
    });

    /// <summary>The state keeps its variables and entities.</summary>
    public void Dispose() => World.Close();

    private static bool RequireTrigger(ErrorCode status)
    {
        TrigexException.Check(status, "the part is no trigger, or is not being watched");
        return true;
    }

    private NativePart* AddressOf(PackPart trigger) =>
        trigger is not null && packs.Contains(trigger.Pack)
            ? (NativePart*)trigger.Address
            : throw new ArgumentException("It is in no pack of this simulator.", nameof(trigger));

    private Report ReadReport(NativeReport* report) => new(report, packs);

    private IReadOnlyList<Report> PlayLine(IntPtr line)
    {
        NativeError error;
        TrigexException.Check(Native.tx_simulator_play(handle, line, &error), &error);
        return reports.Take();
    }

    private bool SetOption(NativeSimulatorOption option, bool on) => World.Use(() =>
    {
        TrigexException.Check(Native.tx_simulator_set_option(handle, option, on));
        return on;
    });
}

/// <summary>Something that a <see cref="Simulator"/> saw happen.</summary>
public sealed class Report
{
    internal unsafe Report(NativeReport* report, List<Pack> packs)
    {
        (Type, Time) = (report->Type, Span(report->Time));
        (Pull, PullTime) = ((int)report->Pull, Span(report->PullTime));
        (Firing, LogLine) = ((int)report->Firing, (int)report->LogLine);
        Kind = report->Kind ?? "";
        Name = report->Name;
        Text = report->Text;
        if (Text is not null && Type is ReportType.Note or ReportType.Refusal or ReportType.Condition)
            Text = Messages.Translate(Text);
        Event = report->Event;
        foreach (Pack pack in packs)
        {
            Trigger ??= pack.PartAt(report->Trigger);
            Part ??= pack.PartAt(report->Part);
        }
        NativeAttribute* attribute = report->Attribute;
        string source = attribute == null ? "" : attribute->Value;
        Error = report->Error == null ? null : new TrigexException(report->Error, source, null);
    }

    /// <summary>Skip a type that you do not know.</summary>
    public ReportType Type { get; }

    /// <summary>"tts", "text-aura", "log", "error" and so on; or a note's code.</summary>
    public string Kind { get; }

    /// <summary>The aura, callback, capture or variable that it is about.</summary>
    public string? Name { get; }

    /// <summary>What is said, shown or stored; or a message.</summary>
    public string? Text { get; }

    /// <summary>Since the first line.</summary>
    public TimeSpan Time { get; }

    /// <summary>The number of the running pull, or 0.</summary>
    public int Pull { get; }

    /// <summary>Since that pull began.</summary>
    public TimeSpan PullTime { get; }

    /// <summary>All that one match leads to has the same number, from 1.</summary>
    public int Firing { get; }

    /// <summary>The number of the line that led to the firing.</summary>
    public int LogLine { get; }

    /// <summary>The text that fired the trigger.</summary>
    public string? Event { get; }

    /// <summary>The trigger that fired.</summary>
    public PackPart? Trigger { get; }

    /// <summary>The action or comparison, or else the trigger or folder.</summary>
    public PackPart? Part { get; }

    /// <summary>The fault of an "error", with its place in the expression.</summary>
    public TrigexException? Error { get; }

    /// <inheritdoc/>
    public override string ToString() => $"{Time} {Kind} {Text}";

    // .NET Framework's FromMilliseconds() rounds to whole ones.
    internal static TimeSpan Span(double milliseconds) =>
        TimeSpan.FromTicks((long)Math.Round(milliseconds * TimeSpan.TicksPerMillisecond));
}
