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
        this.engine = engine?.Handle ?? throw new ArgumentNullException(nameof(engine));
        using var use = new EngineUse(this.engine);
        handle = Native.tx_test_read(use.Handle, file);
        handle.DependOn(use.Handle);
        IsUnedited = Native.tx_test_is_unedited(file);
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
        Native.tx_test_add_pack(handle, pack.Handle);
        return true;
    });

    /// <summary>Plays one run, from 0. At each tick a listener may look at the floor.</summary>
    public TestRun Play(int index, Action<Report>? onReport = null) => Use(() =>
    {
        var listener = new Collector<NativeReport, bool>(report =>
        {
            onReport!(new Report(report, packs));
            return true;
        });
        NativeTestRun* run =
            Native.tx_test_play(handle, (nuint)index, onReport is null ? null : listener.Add);
        listener.Take(); // which throws what the listener threw
        return new TestRun(run, packs);
    });

    /// <summary>The floor of the latest run, as far as that has come.</summary>
    public IReadOnlyList<Drawing> GetFloor() => Use(() =>
    {
        using var simulator = Handle.Borrow<SimulatorHandle>(Native.tx_test_simulator(handle));
        return Drawing.Collect(packs, visit => Native.tx_simulator_floor(simulator, visit));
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
            using var texts = new NativeTexts();
            NativeTestPlan native = plan.ToNative(texts);
            using var maker = Handle.Made(Native.tx_test_maker_new(use.Handle, &native));
            foreach ((Pack pack, string? path) in plan.Packs)
            {
                maker.DependOn(pack.Handle);
                Native.tx_test_maker_add_pack(maker, pack.Handle, path);
            }
            byte[] block = new byte[LogReader.BlockSize];
            while (!Native.tx_test_maker_has_enough(maker))
                Native.tx_test_maker_feed(maker, new(block, log.Read(block, 0, block.Length)));
            return Utf8.Decode(Native.tx_test_maker_write(maker));
        }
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
public sealed partial class TestPlan
{
    /// <summary>Each with the path for its "pack" line. A repository needs none.</summary>
    public IReadOnlyList<(Pack Pack, string? Path)> Packs { get; set; } = [];
}
