using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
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
    private bool trace, anyZone, allowAdditions, live, isReporting;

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
            handle = Interop.Handle.Made(Native.tx_simulator_new(
                use.Handle, state.Handle, WorldHandle.None, Hear, reader.Handle.PointTo(reports)));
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

    /// <summary>Whether packs may use what fails in the game. Set it before any line.</summary>
    public bool AllowAdditions
    {
        get => allowAdditions;
        set => allowAdditions = SetOption(NativeSimulatorOption.AllowAdditions, value);
    }

    /// <summary>
    /// Whether it runs beside the game: only <see cref="Advance"/> moves the clock, and a wipe, a
    /// victory or a new zone acts as <see cref="Clear"/>.
    /// </summary>
    public bool Live
    {
        get => live;
        set => live = SetOption(NativeSimulatorOption.Live, value);
    }

    /// <summary>Hears each report at once. It may set variables, send, fire and enable.</summary>
    public Action<Report, Firing>? OnReport { get; set; }

    /// <summary>The clock, from the first line on.</summary>
    public TimeSpan Time => World.Use(() => Report.Span(Native.tx_simulator_time(handle)));

    /// <summary>The <see cref="Time"/> when the next delayed action is due, if any.</summary>
    public TimeSpan? NextDue => World.Use<TimeSpan?>(() =>
        Native.tx_simulator_next_due(handle) is >= 0 and var due ? Report.Span(due) : null);

    /// <summary>The IDs by seat, from MT to D4, or none if no pack has asked for seats.</summary>
    public IReadOnlyList<uint> Seats =>
        World.GetPlayers(ids => Native.tx_simulator_seats(handle, ids));

    internal List<Pack> Packs => packs;

    internal SimulatorHandle Handle => handle;

    internal Timeline? Timeline { get; set; }

    /// <summary>Adds a pack's triggers. Notes about it come with the next reports.</summary>
    public void AddPack(Pack pack) => World.Use(() =>
        Hold(pack ?? throw new ArgumentNullException(nameof(pack)),
            () => Native.tx_simulator_add_pack(handle, pack.Handle)));

    /// <summary>
    /// Puts a pack in another's place, or with null removes that. The old pack's waiting actions
    /// and overlays end. Variables stay.
    /// </summary>
    public void ReplacePack(Pack old, Pack? next) => World.Use(() =>
    {
        if (!packs.Contains(old))
            throw new ArgumentException("It is no pack of this simulator.", nameof(old));
        Hold(next, () => Native.tx_simulator_replace_pack(
            handle, old.OpenHandle, next?.Handle ?? PackHandle.None));
        LetGo(old);
    });

    /// <summary>Seats 4 or 8 names or IDs, as in "A,B,C,D", in the order MT to D4.</summary>
    public void SetSeats(string players) =>
        World.Use(() => Native.tx_simulator_set_seats(handle, players));

    /// <summary>Finds a trigger or folder by its ID, its name or the end of its path.</summary>
    /// <exception cref="TrigexException">None fits, or several do.</exception>
    public PackPart Find(string name, PartKind kind = PartKind.Trigger) =>
        World.Use(() => Pack.PartAt(packs, Native.tx_simulator_find(handle, kind, name, null))!);

    /// <summary>Offers a message to the triggers of the parsed log, or of the network log.</summary>
    public IReadOnlyList<Report> Send(string message, bool network = false) =>
        Act(() => Native.tx_simulator_send(handle, message, network));

    /// <summary>Fires a trigger whatever its regex and flags say. Its condition counts.</summary>
    public IReadOnlyList<Report> Fire(PackPart trigger) =>
        Act(() => Native.tx_simulator_fire(handle, AddressOf(trigger)));

    /// <summary>Switches a trigger or a folder on or off.</summary>
    public IReadOnlyList<Report> Enable(PackPart part, bool on = true) =>
        Act(() => Native.tx_simulator_enable(handle, AddressOf(part), on));

    /// <summary>For running without a log: brings in a party of eight, named MT to D4.</summary>
    public IReadOnlyList<Report> StandIn(DateTimeOffset time, bool inCombat = true) =>
        Change(() => Native.tx_simulator_stand_in(handle, time.ToUnixTimeMilliseconds(), inCombat));

    /// <summary>Runs until nothing is queued, for at most twenty minutes.</summary>
    public IReadOnlyList<Report> RunUntilIdle() =>
        Change(() => Native.tx_simulator_run_until_idle(handle));

    /// <summary>What is on the floor now, in the order to paint it.</summary>
    public IReadOnlyList<Drawing> GetFloor() => World.Use(() =>
        Drawing.Collect(packs, visit => Native.tx_simulator_floor(handle, visit)));

    /// <summary>The shapes that cover a point, edges included.</summary>
    public IReadOnlyList<Drawing> GetCovering(double x, double y) => World.Use(() =>
        Drawing.Collect(packs, visit => Native.tx_simulator_covering(handle, x, y, visit)));

    /// <summary>The overlays on the screen, oldest first, with their present texts.</summary>
    public IReadOnlyList<Aura> GetAuras() => World.Use(() =>
    {
        var auras = new Collector<NativeAura, Aura>(aura => new(aura, packs));
        TrigexException.Check(Native.tx_simulator_auras(handle, auras.Add));
        return auras.Take();
    });

    /// <summary>Ends all overlays and shapes, and if asked all waiting actions.</summary>
    public void Clear(bool cancelActions = false) =>
        World.Use(() => TrigexException.Check(Native.tx_simulator_clear(handle, cancelActions)));

    /// <summary>Sets the seed of <c>random()</c> and <c>randjoin</c>; at first 0.</summary>
    public void Seed(ulong seed) => World.Use(() => Native.tx_simulator_seed(handle, seed));

    /// <summary>Runs all that is due up to one line, network or parsed, and that line.</summary>
    /// <exception cref="TrigexException">It is no log line.</exception>
    [MethodImpl(Hot.Path)]
    public IReadOnlyList<Report> Feed(string line)
    {
        using var turn = new World.Turn(World);
        RefuseIfReporting();
        return PlayLine(World.Reader.ReadLine(line)) ?? [];
    }

    /// <summary>
    /// Applies a line to the fight, but shows it to no trigger and leaves the clock alone. That is
    /// how a plugin which starts in the middle of a zone catches up.
    /// </summary>
    public void Observe(string line) => World.Use(() =>
    {
        RefuseIfReporting();
        Native.tx_simulator_observe(handle, World.Reader.ReadLine(line));
    });

    /// <summary>Moves the clock on without a line, and runs what falls due.</summary>
    public IReadOnlyList<Report> Advance(TimeSpan by) => Change(() => Native.tx_simulator_run_until(
        handle, Native.tx_simulator_time(handle) + by.TotalMilliseconds));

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
        var reasons = new Collector<NativeReport, Report>(Read);
        RequireTrigger(Native.tx_simulator_why(handle, AddressOf(trigger), reasons.Add));
        return reasons.Take();
    });

    /// <summary>The state keeps its variables and entities.</summary>
    public void Dispose()
    {
        Timeline?.Dispose();
        World.Close();
    }

    /// <summary>Moves the simulator on, and gives the reports that came of that.</summary>
    internal IReadOnlyList<Report> Change(Action call) => Run(() =>
    {
        call();
        return reports.Take();
    });

    /// <summary>From a listener the deed takes its turn, and reports with the running call.</summary>
    private IReadOnlyList<Report> Act(Action call) => World.Use(() =>
    {
        call();
        return isReporting ? [] : reports.Take();
    });

    /// <summary>Keeps a pack open, unless the call that hands it to the simulator fails.</summary>
    private void Hold(Pack? pack, Action call)
    {
        if (pack is not null)
        {
            handle.DependOn(pack.Handle);
            packs.Add(pack);
        }
        try
        {
            call();
        }
        catch (TrigexException)
        {
            LetGo(pack);
            throw;
        }
    }

    private void LetGo(Pack? pack)
    {
        if (pack is not null && packs.Remove(pack))
            handle.StopDependingOn(pack.OpenHandle);
    }

    private static void RequireTrigger(ErrorCode status) =>
        TrigexException.Check(status, "the part is no trigger, or is not being watched");

    private void RefuseIfReporting() =>
        TrigexException.Check(isReporting ? ErrorCode.Busy : ErrorCode.None);

    internal NativePart* AddressOf(PackPart trigger) =>
        trigger is not null && packs.Contains(trigger.Pack)
            ? (NativePart*)trigger.Address
            : throw new ArgumentException("It is in no pack of this simulator.", nameof(trigger));

    private Report Read(NativeReport* report) => new(report, packs);

    private Report Tell(NativeReport* native)
    {
        Report report = Read(native);
        if (OnReport is not { } listener)
            return report;
        IntPtr context =
            native->Context != default ? native->Context : Native.tx_simulator_state(handle);
        var firing = new Firing(World.Reader.Engine, handle, context);
        bool wasReporting = isReporting;
        isReporting = true;
        try
        {
            listener(report, firing);
        }
        finally
        {
            isReporting = wasReporting;
            firing.End();
        }
        return report;
    }

    /// <summary>Runs what moves the simulator on, which a listener must not.</summary>
    internal T Run<T>(Func<T> work) => World.Use(() =>
    {
        RefuseIfReporting();
        return work();
    });

    [MethodImpl(Hot.Path)]
    private IReadOnlyList<Report>? PlayLine(IntPtr line)
    {
        Native.tx_simulator_play(handle, line);
        return reports.IsEmpty ? null : reports.Take();
    }

    private bool SetOption(NativeSimulatorOption option, bool on) => World.Use(() =>
    {
        TrigexException.Check(Native.tx_simulator_set_option(handle, option, on));
        return on;
    });
}

/// <summary>A shape, a waymark or a head marker. Its span is in the attribute's value.</summary>
public sealed partial class Drawing
{
    internal static unsafe IReadOnlyList<Drawing> Collect(
        List<Pack> packs, Action<NativeDrawingFn> list)
    {
        var drawings = new Collector<NativeDrawing, Drawing>(each => new(each, packs));
        list(drawings.Add);
        return drawings.Take();
    }
}
