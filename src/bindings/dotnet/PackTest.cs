using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Trigex.Interop;

namespace Trigex;

/// <summary>A test in the format of <c>trigex test</c>. It has a state of its own.</summary>
public sealed unsafe class PackTest : IDisposable
{
    private readonly EngineHandle engine;
    private readonly TestHandle handle;
    private readonly List<Pack> packs = [];

    /// <summary>Reads the bytes of a test.</summary>
    /// <exception cref="TrigexException">It is faulty. The exception has the line.</exception>
    public PackTest(Engine engine, byte[] file)
    {
        if (engine is null || file is null)
            throw new ArgumentNullException(engine is null ? nameof(engine) : nameof(file));
        using var use = new EngineUse(this.engine = engine.Handle);
        NativeError error;
        handle = Native.tx_test_read(use.Handle, file, (nuint)file.Length, &error);
        if (handle.IsInvalid)
            throw TrigexException.InFile(&error);
        handle.DependOn(use.Handle);
        IsUnedited = Native.tx_test_is_unedited(file, (nuint)file.Length);
        WantedPacks = Callback.List<NativeTestPack, TestPack>(
            i => Native.tx_test_wanted_pack(handle, i), each => new(each));
    }

    /// <summary>The files to add, with paths from the test's folder.</summary>
    public IReadOnlyList<TestPack> WantedPacks { get; }

    /// <summary>Whether it is just as <see cref="Make"/> wrote it.</summary>
    public bool IsUnedited { get; }

    /// <summary>How many runs there are, and how those went that have been played.</summary>
    public TestSummary Summary =>
        Use(() => new TestSummary(Native.tx_test_summarize(handle), packs));

    /// <summary>Add all packs before the first run.</summary>
    public void AddPack(Pack pack) => Use(() =>
    {
        handle.DependOn((pack ?? throw new ArgumentNullException(nameof(pack))).Handle);
        packs.Add(pack);
        return TrigexException.Check(error => Native.tx_test_add_pack(handle, pack.Handle, error));
    });

    /// <summary>Plays one run, from 0. At each tick a listener may look at the floor.</summary>
    public TestRun Play(int index, Action<Report>? onReport = null) => Use(() =>
    {
        var listener = new Collector<NativeReport, bool>(report =>
        {
            onReport!(new Report(report, packs));
            return true;
        });
        NativeError error;
        NativeTestRun* run = Native.tx_test_play(
            handle, (nuint)index, onReport is null ? null : listener.Add, default, &error);
        listener.Take(); // which throws what the listener threw
        return run != null ? new TestRun(run, packs) : throw TrigexException.InFile(&error);
    });

    /// <summary>The floor of the latest run, as far as that has come.</summary>
    public IReadOnlyList<Drawing> GetFloor() => Use(() =>
    {
        using var simulator = Handle.Borrow<SimulatorHandle>(Native.tx_test_simulator(handle));
        return Drawing.Collect(packs, visit => Native.tx_simulator_floor(simulator, visit, default));
    });

    /// <summary>Its packs stay usable.</summary>
    public void Dispose() => handle.Dispose();

    /// <summary>
    /// The text of a test that passes, has only the lines of the log that mattered, and is safe to
    /// publish.
    /// </summary>
    public static string Make(Engine engine, Stream log, TestPlan plan)
    {
        if (plan.Trigger is { } trigger && !plan.Packs.Any(each => each.Pack == trigger.Pack))
            throw new ArgumentException("The trigger is in none of the packs.", nameof(plan));
        lock (plan.State?.SyncRoot ?? plan)
        {
            using var use = new EngineUse(engine.Handle);
            using var state = new Lease(plan.State?.Handle ?? StateHandle.None);
            fixed (byte* player = Utf8.NameOrNull(plan.Player), seats = Utf8.NameOrNull(plan.Seats))
            {
                var native = new NativeTestPlan
                {
                    Pull = checked((uint)plan.Pull),
                    PlayerRaw = player,
                    SeatsRaw = seats,
                    Trigger = (NativePart*)(plan.Trigger?.Address ?? default),
                    LogLine = checked((uint)plan.LogLine),
                    State = plan.State?.Handle.DangerousGetHandle() ?? default,
                    AnyZone = plan.AnyZone,
                };
                using var maker = Handle.Made(Native.tx_test_maker_new(use.Handle, &native));
                return Write(maker, log, plan);
            }
        }
    }

    private static string Write(TestMakerHandle maker, Stream log, TestPlan plan)
    {
        NativeError error;
        foreach ((Pack pack, string? path) in plan.Packs)
        {
            maker.DependOn(pack.Handle);
            TrigexException.Check(
                Native.tx_test_maker_add_pack(maker, pack.Handle, Utf8.NameOrNull(path), &error),
                &error);
        }
        for (byte[] block = new byte[LogReader.BlockSize]; !Native.tx_test_maker_has_enough(maker);)
        {
            nuint length = (nuint)log.Read(block, 0, block.Length);
            TrigexException.Check(Native.tx_test_maker_feed(maker, block, length, &error), &error);
        }
        return Utf8.DecodeOrNull(Native.tx_test_maker_write(maker, &error))
            ?? throw TrigexException.From(&error);
    }

    private T Use<T>(Func<T> work)
    {
        lock (packs)
        {
            using var lease = new Lease(handle);
            using var use = new EngineUse(engine);
            return work();
        }
    }
}

/// <summary>What <see cref="PackTest.Make"/> covers.</summary>
public sealed class TestPlan
{
    /// <summary>Each with the path for its "pack" line. A repository needs none.</summary>
    public IReadOnlyList<(Pack Pack, string? Path)> Packs { get; set; } = [];

    /// <summary>From 1; 0 is the whole log.</summary>
    public int Pull { get; set; }

    /// <summary>A name or a hex ID, in place of whoever wrote the log.</summary>
    public string? Player { get; set; }

    /// <summary>As for <see cref="Simulator.SetSeats"/>.</summary>
    public string? Seats { get; set; }

    /// <summary>Only this trigger's call-outs.</summary>
    public PackPart? Trigger { get; set; }

    /// <summary>Unless it is 0, only the call-outs that this line of the log led to.</summary>
    public int LogLine { get; set; }

    /// <summary>The variables as the log begins.</summary>
    public State? State { get; set; }

    /// <summary>Whether every zone filter passes.</summary>
    public bool AnyZone { get; set; }
}
