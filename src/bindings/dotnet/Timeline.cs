using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Trigex.Interop;

namespace Trigex;

/// <summary>
/// Plays a whole log as <c>trigex simulate</c> does, any number of times. Each run starts from the
/// simulator as it was when the timeline was made.
/// </summary>
public sealed unsafe class Timeline : IDisposable
{
    private readonly Simulator simulator;
    private readonly TimelineHandle handle;

    /// <summary>A simulator can have only one timeline at a time.</summary>
    public Timeline(Simulator simulator)
    {
        this.simulator = simulator ?? throw new ArgumentNullException(nameof(simulator));
        handle = simulator.Run(() =>
        {
            if (simulator.Timeline is not null)
                throw new InvalidOperationException("The simulator already has a Timeline.");
            TimelineHandle made = Handle.Made(Native.tx_timeline_new(simulator.Handle));
            made.DependOn(simulator.Handle);
            simulator.Timeline = this;
            return made;
        });
    }

    /// <summary>The log's pulls and players, and the counts of this run.</summary>
    public TimelineSummary Summary =>
        simulator.World.Use(() => new TimelineSummary(Native.tx_timeline_summarize(handle)));

    /// <summary>Begins a run. Without a plan it is of the whole log.</summary>
    public void Start(TimelinePlan? plan = null) => simulator.Change(() =>
    {
        if (plan?.Fire is { } trigger)
            simulator.AddressOf(trigger); // which refuses a stranger
        using var texts = new NativeTexts();
        NativeTimelinePlan native = (plan ?? new()).ToNative(texts);
        Native.tx_timeline_start(handle, &native);
    });

    /// <summary>Compares this run with an earlier one. Call it before playing.</summary>
    public void Expect(IEnumerable<Row> rows) => simulator.Run(() =>
    {
        Expect(0, null, null, null, null, null); // which stands for a run without effects
        foreach (Row row in rows)
        {
            Report effect = row.Report;
            if (effect.Type != ReportType.Effect || row.Change == RowChange.Removed)
                continue;
            double time = effect.Time.TotalMilliseconds;
            foreach (string? player in row.Players.DefaultIfEmpty())
                Expect(time, row.Trigger, effect.Kind, effect.Name, effect.Text, player);
        }
        return true;
    });

    /// <summary>
    /// Plays the log, as the rows are asked for. A run that starts from a kept state seeks in it.
    /// </summary>
    public IEnumerable<Row> Play(Stream log)
    {
        byte[] block = new byte[LogReader.BlockSize];
        long expected = 0;
        for (TimelineSummary now; !(now = Summary).IsOver;)
        {
            if (log.CanSeek || now.Position != expected)
                log.Position = expected = (long)now.Position;
            int length = log.Read(block, 0, block.Length);
            expected += length;
            foreach (Row row in Feed(block, length))
                yield return row;
        }
    }

    /// <summary>How often a trigger has fired in what this run shows.</summary>
    public int GetFireCount(PackPart trigger) => simulator.World.Use(() =>
        (int)Native.tx_timeline_fire_count(handle, simulator.AddressOf(trigger)));

    /// <summary>The simulator stays where the last run has taken it.</summary>
    public void Dispose()
    {
        lock (simulator.World.SyncRoot)
        {
            handle.Dispose();
            if (simulator.Timeline == this)
                simulator.Timeline = null;
        }
    }

    private void Expect(
        double time, string? trigger, string? kind, string? name, string? text, string? player)
    {
        ErrorCode status =
            Native.tx_timeline_expect(handle, time, trigger, kind, name, text, player);
        TrigexException.Check(status, "call Expect after Start and before Play");
    }

    private Row[] Feed(byte[] block, int length) => simulator.Run(() =>
    {
        using var lease = new Lease(handle);
        simulator.Change(() => Native.tx_timeline_feed(handle, new Bytes(block, length)));
        nuint count;
        NativeRow* rows = Native.tx_timeline_take_rows(handle, &count);
        return Callback.Copy(rows, (int)count, row => new Row(row, simulator.Packs));
    });
}
