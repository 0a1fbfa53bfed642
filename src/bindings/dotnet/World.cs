using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.CompilerServices;
using System.Threading;
using Trigex.Interop;

namespace Trigex;

/// <summary>
/// Keeps a state's entities, player and zone as the lines of an ACT log show them. Any thread may
/// use it, and calls take turns with all others on that state.
/// </summary>
public sealed unsafe class World : IDisposable
{
    private readonly State state;
    private readonly Handle owner;
    private readonly WorldHandle world;

    /// <summary>A state can have only one world, or one simulator, at a time.</summary>
    public World(Engine engine, State state)
    {
        this.state = state ?? throw new ArgumentNullException(nameof(state));
        Reader = new LogReader(engine);
        lock (state.SyncRoot)
        {
            RequireFree(state);
            owner = world =
                Handle.Made(Native.tx_world_new(state.Handle, LogReader.Warn, Reader.Self));
            owner.DependOn(state.Handle);
            owner.DependOn(Reader.Handle);
            state.World = this;
        }
    }

    internal World(State state, LogReader reader, SimulatorHandle simulator)
    {
        (this.state, Reader, owner) = (state, reader, simulator);
        world = Handle.Borrow<WorldHandle>(Native.tx_simulator_world(simulator));
        state.World = this;
    }

    internal delegate nuint PlayerLister(uint* ids);

    /// <summary>The zone's name, or "".</summary>
    public string Zone => Use(() => Utf8.Decode(Native.tx_world_zone(world)));

    /// <summary>The zone's number, or 0.</summary>
    public uint ZoneId => Use(() => Native.tx_world_zone_id(world));

    /// <summary>The running pull, or else the last one; null before the first.</summary>
    public Pull? Pull => Use(() =>
    {
        NativePull* pull = Native.tx_world_pull(world);
        return pull == null ? null : new Pull(pull);
    });

    /// <summary>The IDs of the party, in the log's order.</summary>
    public IReadOnlyList<uint> Party => GetPlayers(ids => Native.tx_world_party(world, ids));

    /// <summary>What the last line did.</summary>
    public WorldChanges Changes => Use(() => (WorldChanges)Native.tx_world_changes(world));

    internal LogReader Reader { get; }

    internal SimulatorHandle? Simulator => owner as SimulatorHandle;

    internal object SyncRoot => state.SyncRoot;

    /// <summary>Makes <c>${_me}</c> the player with this name or hex ID.</summary>
    public void SetPlayer(string nameOrId) =>
        Use(() => Native.tx_world_set_player(world, nameOrId));

    /// <summary>Sets the zone until a line names another, for a plugin that starts late.</summary>
    public void SetZone(string name, uint id) =>
        Use(() => Native.tx_world_set_zone(world, name, id));

    /// <summary>Moves the clock between lines. Status timers and cast times follow it.</summary>
    public void SetTime(DateTimeOffset time) =>
        Use(() => Native.tx_world_set_time(world, time.ToUnixTimeMilliseconds()));

    /// <summary>Applies one line, in the network or the parsed form.</summary>
    /// <exception cref="TrigexException">It is no log line.</exception>
    public LogLine Feed(string line) => Use(() => Apply(Reader.ReadLine(line)));

    /// <summary>
    /// Applies the lines of a file one by one, as they are asked for. Lines that cannot be read are
    /// left out, and <see cref="TakeWarnings"/> has them.
    /// </summary>
    public IEnumerable<LogLine> Follow(Stream file) => Reader.Each(file, this, Apply);

    /// <summary>The first 1,000 doubts about lines since the last call.</summary>
    public IReadOnlyList<string> TakeWarnings() => Use(Reader.TakeWarnings);

    /// <summary>The state keeps its entities. A simulator's world goes only with that.</summary>
    public void Dispose()
    {
        if (owner is WorldHandle)
            Close();
    }

    internal static void RequireFree(State state)
    {
        if (state.World is not null)
            throw new InvalidOperationException("The state already has a World or a Simulator.");
    }

    internal void Close()
    {
        lock (state.SyncRoot)
        {
            owner.Dispose();
            Reader.Handle.Dispose();
            if (state.World == this)
                state.World = null;
        }
    }

    internal NativeAnswer Ask(byte* name, byte* index, byte* member, IntPtr reply) =>
        Use(() => Native.tx_world_answer(world.DangerousGetHandle(), name, index, member, reply));

    /// <summary>Runs native calls with sole use of the world and its state.</summary>
    internal T Use<T>(Func<T> work)
    {
        using var turn = new Turn(this);
        return work();
    }

    internal void Use(Action work)
    {
        using var turn = new Turn(this);
        work();
    }

    internal uint[] GetPlayers(PlayerLister list) => Use(() =>
    {
        uint* ids = stackalloc uint[Native.TX_PARTY_SIZE];
        return Callback.Copy(ids, (int)list(ids), id => *id);
    });

    private LogLine Apply(IntPtr line)
    {
        if (owner is not WorldHandle)
            throw new InvalidOperationException("Give the lines to the simulator.");
        Native.tx_world_apply(world, line);
        return new LogLine(line);
    }

    /// <summary>What <see cref="Use(Action)"/> holds, for a call that should make no closure.</summary>
    internal readonly ref struct Turn
    {
        private readonly World world;
        private readonly Lease lease;

        [MethodImpl(Hot.Path)]
        public Turn(World world)
        {
            this.world = world;
            Monitor.Enter(world.SyncRoot);
            try
            {
                world.owner.ThrowIfDisposed(
                    world.Simulator is null ? nameof(World) : nameof(Simulator));
                lease = new Lease(world.owner);
            }
            catch
            {
                Monitor.Exit(world.SyncRoot);
                throw;
            }
            world.Reader.Engine.BeginUse();
        }

        public void Dispose()
        {
            world.Reader.Engine.EndUse();
            lease.Dispose();
            Monitor.Exit(world.SyncRoot);
        }
    }
}

/// <summary>A line of a log.</summary>
public sealed class LogLine
{
    internal unsafe LogLine(IntPtr line)
    {
        nuint length;
        Number = (int)Native.tx_line_number(line);
        Type = (int)Native.tx_line_type(line);
        Time = DateTimeOffset.FromUnixTimeMilliseconds((long)Native.tx_line_time(line));
        UtcOffset = Report.Span(Native.tx_line_utc_offset(line));
        Network = Utf8.Decode(Native.tx_line_network(line, &length), length);
        Parsed = Utf8.Decode(Native.tx_line_parsed(line, &length), length);
    }

    /// <summary>From 1.</summary>
    public int Number { get; }

    /// <summary>20 for StartsCasting.</summary>
    public int Type { get; }

    /// <summary>In UTC.</summary>
    public DateTimeOffset Time { get; }

    /// <summary>How far the log's own clock is ahead of UTC.</summary>
    public TimeSpan UtcOffset { get; }

    /// <summary>The form with bars, as in the file.</summary>
    public string Network { get; }

    /// <summary>The form with colons, which most triggers match.</summary>
    public string Parsed { get; }

    /// <inheritdoc/>
    public override string ToString() => Parsed;
}

/// <summary>One attempt at a fight.</summary>
public sealed class Pull
{
    internal unsafe Pull(NativePull* pull, List<Pack>? _ = null)
    {
        (Number, Outcome) = ((int)pull->Number, pull->Outcome);
        Start = DateTimeOffset.FromUnixTimeMilliseconds((long)pull->Start);
        Length = TimeSpan.FromMilliseconds(pull->End - pull->Start);
        (Zone, ZoneId) = (pull->Zone, pull->ZoneId);
    }

    /// <summary>From 1.</summary>
    public int Number { get; }

    /// <summary>How it ended.</summary>
    public PullOutcome Outcome { get; }

    /// <summary>In UTC.</summary>
    public DateTimeOffset Start { get; }

    /// <summary>Up to the last line, while it runs.</summary>
    public TimeSpan Length { get; }

    /// <summary>Where it was.</summary>
    public string Zone { get; }

    /// <summary>That zone's number.</summary>
    public uint ZoneId { get; }
}
