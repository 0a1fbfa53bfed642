using System;
using System.Collections.Generic;
using System.Linq;
using Trigex.Interop;

namespace Trigex;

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
        (Event, Verb, Player) = (report->Event, report->Verb, report->Player);
        (IsDrawing, Words) = (report->IsDrawing, report->Words);
        if (IsDrawing)
            Words = string.Join("\n", Words.Split('\n').Select(Messages.Translate));
        (Trigger, Part) = (Pack.PartAt(packs, report->Trigger), Pack.PartAt(packs, report->Part));
        (Origin, Folder) = (Pack.PartAt(packs, report->Origin), report->Folder);
        NativeAttribute* attribute = report->Attribute;
        Attribute = attribute == null ? null : attribute->Name;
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

    /// <summary>Only a call-out has one: "says", "shows", "plays" and so on.</summary>
    public string? Verb { get; }

    /// <summary>What to show after the verb. It is mostly the text.</summary>
    public string? Words { get; }

    /// <summary>Whether it is a call-out on the floor, which is neither heard nor read.</summary>
    public bool IsDrawing { get; }

    /// <summary>Whose report it is, in a timeline for the whole party.</summary>
    public string? Player { get; }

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

    /// <summary>The trigger to credit: for a relay's call-out, the one that sent it.</summary>
    public PackPart? Origin { get; }

    /// <summary>For an effect, the path of the folder that has its trigger.</summary>
    public string? Folder { get; }

    /// <summary>The action or comparison, or else the trigger or folder.</summary>
    public PackPart? Part { get; }

    /// <summary>The name of the part's attribute that gave the text, or failed.</summary>
    public string? Attribute { get; }

    /// <summary>The fault of an "error", with its place in the expression.</summary>
    public TrigexException? Error { get; }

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
        byte[] bytes = Utf8.EncodeArgument(source, nameof(source), out nuint length);
        using VmHandle vm = Handle.Borrow<VmHandle>(Native.tx_simulator_vm(Simulator));
        using ProgramHandle program = Native.tx_compile(engine, Mode.Template, bytes, length, null);
        NativeResult result = default;
        return !program.IsInvalid && Native.tx_run(vm, program, &result, null) == ErrorCode.None
            ? result.Text
            : null;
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
