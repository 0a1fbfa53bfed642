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
    private bool trace, anyZone, isReporting;

    /// <summary>A state can have only one simulator, or one world, at a time.</summary>
    public Simulator(Engine engine, State state)
    {
        if (state is null)
            throw new ArgumentNullException(nameof(state));
        var reader = new LogReader(engine);
        reports = new Collector<NativeReport, Report>(Tell);
        lock (state.SyncRoot)
        {
            World.RequireFree(state);
            using var use = new EngineUse(engine.Handle);
            handle = Handle.Made(Native.tx_simulator_new(
                use.Handle, state.Handle, new WorldHandle(), Hear, reader.Handle.PointTo(reports)));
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

    /// <summary>Hears each report as it happens. It may read the state, but not change it.</summary>
    public Action<Report, Firing>? OnReport { get; set; }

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
        Run(() => PlayLine(World.Reader.ReadLine(line)) ?? []);

    /// <summary>
    /// Applies a line to the fight, but shows it to no trigger and leaves the clock alone. That is
    /// how a plugin which starts in the middle of a zone catches up.
    /// </summary>
    public void Observe(string line) => Run(() => World.Observe(World.Reader.ReadLine(line)));

    /// <summary>Moves the clock on without a line, and runs what falls due.</summary>
    public IReadOnlyList<Report> Advance(TimeSpan by) => Run(() =>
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

    private Report Tell(NativeReport* native)
    {
        Report report = ReadReport(native);
        if (OnReport is not { } listener)
            return report;
        var firing = new Firing(World.Reader.Engine, handle, native->Context);
        isReporting = true;
        try
        {
            listener(report, firing);
        }
        finally
        {
            isReporting = false;
            firing.End();
        }
        return report;
    }

    /// <summary>Runs what moves the simulator on, which a listener must not.</summary>
    internal T Run<T>(Func<T> work) => World.Use(() =>
    {
        TrigexException.Check(isReporting ? ErrorCode.Busy : ErrorCode.None);
        return work();
    });

    private IReadOnlyList<Report>? PlayLine(IntPtr line)
    {
        NativeError error;
        TrigexException.Check(Native.tx_simulator_play(handle, line, &error), &error);
        return reports.IsEmpty ? null : reports.Take();
    }

    private bool SetOption(NativeSimulatorOption option, bool on) => World.Use(() =>
    {
        TrigexException.Check(Native.tx_simulator_set_option(handle, option, on));
        return on;
    });
}
