using System;
using System.Collections.Generic;
using System.Linq;
using Trigex.Interop;

namespace Trigex;

/// <summary>Something that a <see cref="Simulator"/> saw happen.</summary>
public sealed partial class Report
{
    unsafe partial void Finish(NativeReport* native, List<Pack> packs, string source)
    {
        Kind ??= "";
        if (Text is not null && Type is ReportType.Note or ReportType.Refusal or ReportType.Condition)
            Text = Messages.Translate(Text);
        if (IsDrawing && Words is not null)
            Words = string.Join("\n", Words.Split('\n').Select(Messages.Translate));
    }

    /// <inheritdoc/>
    public override string ToString() => $"{Time} {Kind} {Text}";

    // .NET Framework's FromMilliseconds() rounds to whole ones.
    internal static TimeSpan Span(double milliseconds) =>
        TimeSpan.FromTicks((long)Math.Round(milliseconds * TimeSpan.TicksPerMillisecond));
}

/// <summary>What a trigger sees at a report. It lasts for that call of the listener.</summary>
public sealed unsafe class Firing
{
    private readonly EngineHandle engine;
    private readonly IntPtr context;
    private SimulatorHandle? simulator;

    internal Firing(EngineHandle engine, SimulatorHandle simulator, IntPtr context) =>
        (this.engine, this.simulator, this.context) = (engine, simulator, context);

    private SimulatorHandle Simulator => simulator
        ?? throw new InvalidOperationException("A firing lasts only for its call of OnReport.");

    /// <summary>Expands a template as the trigger would. Null if it fails.</summary>
    public string? Expand(string source)
    {
        using Lent text = Lent.Text(source, null, nameof(source));
        using VmHandle vm = Handle.Borrow<VmHandle>(Native.tx_simulator_vm(Simulator));
        using ProgramHandle program =
            Native.tx_compile(engine, Mode.Template, text.Start, text.Length, null);
        NativeResult result = default;
        bool isDone = !program.IsInvalid
            && Native.tx_run(vm, program, &result, error: null) == ErrorCode.None;
        return isDone ? result.Text : null;
    }

    /// <summary>State files: the variables and entities, then the env and the captures.</summary>
    public IReadOnlyList<string> Save()
    {
        using var lease = new Lease(Simulator);
        var files = new List<string>();
        for (IntPtr layer = context; layer != default;)
        {
            using StateHandle state = Handle.Borrow<StateHandle>(layer);
            files.Insert(0, State.WriteFile(state, []));
            layer = Native.tx_state_base(state);
        }
        return files;
    }

    internal void End() => simulator = null;
}
