using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using Trigex.Interop;

namespace Trigex;

/// <summary>How serious a <see cref="Finding"/> is.</summary>
public enum Severity
{
    /// <summary>Sure to fail.</summary>
    Error = NativeFindingKind.Error,
    /// <summary>Likely not what was meant.</summary>
    Warning = NativeFindingKind.Warning,
    /// <summary>Could not be checked.</summary>
    Note = NativeFindingKind.Note,
}

/// <summary>What an <see cref="ExplainedStep"/> shows.</summary>
public enum StepKind
{
    /// <summary>A formula or a placeholder after pasting.</summary>
    Pasted = NativeFindingKind.Pasted,
    /// <summary>That formula with all its brackets.</summary>
    Bracketed = NativeFindingKind.Bracketed,
    /// <summary>One operation or placeholder, with its value.</summary>
    Value = NativeFindingKind.Step,
}

/// <summary>A fault or trap that <see cref="Engine.Lint"/> found.</summary>
public sealed class Finding
{
    internal unsafe Finding(NativeFinding* finding, string source)
    {
        Severity = (Severity)finding->Kind;
        Code = finding->Code;
        Message = finding->Text;
        Hint = finding->Detail;
        if (Severity <= Severity.Note) // the texts of a step are the user's own
            (Message, Hint) = (Messages.Translate(Message), Messages.Translate(Hint));
        (Start, Length) = Utf8.ToSpan(source, finding->Start, finding->End);
    }

    /// <summary>How serious it is.</summary>
    public Severity Severity { get; }

    /// <summary>A lasting name such as "syntax" or "pasted-sign".</summary>
    public string Code { get; }

    /// <summary>What is wrong.</summary>
    public string Message { get; }

    /// <summary>What to do about it, or "".</summary>
    public string Hint { get; }

    /// <summary>Where it begins in the source, as a string index.</summary>
    public int Start { get; }

    /// <summary>How many chars it covers.</summary>
    public int Length { get; }
}

/// <summary>What <see cref="Evaluator.Explain"/> saw.</summary>
public sealed class Explanation
{
    internal Explanation(IReadOnlyList<Finding> all, Result? result, TrigexException? error)
    {
        Steps = [.. all.Where(each => each.Severity > Severity.Note)
            .Select(each => new ExplainedStep(each))];
        Findings = [.. all.Where(each => each.Severity <= Severity.Note)];
        Result = result;
        Error = error;
    }

    /// <summary>How it was read and computed, as far as it came.</summary>
    public IReadOnlyList<ExplainedStep> Steps { get; }

    /// <summary>Traps that changed a value, and look-ups that found nothing.</summary>
    public IReadOnlyList<Finding> Findings { get; }

    /// <summary>Null if it failed.</summary>
    public Result? Result { get; }

    /// <summary>Null unless it failed.</summary>
    public TrigexException? Error { get; }
}

/// <summary>One line of an <see cref="Explanation"/>.</summary>
public sealed class ExplainedStep
{
    internal ExplainedStep(Finding finding)
    {
        Kind = (StepKind)finding.Severity; // in C, the two share one enum
        (Text, Value) = (finding.Message, finding.Hint);
        (Start, Length) = (finding.Start, finding.Length);
    }

    /// <summary>What the text is.</summary>
    public StepKind Kind { get; }

    /// <summary>A formula, a part of one, or a placeholder.</summary>
    public string Text { get; }

    /// <summary>What a <see cref="StepKind.Value"/> step gave; otherwise "".</summary>
    public string Value { get; }

    /// <summary>Where it begins in the source, as a string index.</summary>
    public int Start { get; }

    /// <summary>How many chars it covers.</summary>
    public int Length { get; }
}

/// <summary>A place where an expression reads something.</summary>
public sealed partial class Read
{
    /// <summary>Null for an entity or a bare name.</summary>
    public Store? Store { get; private set; }

    unsafe partial void Finish(NativeRead* native, List<Pack> packs, string source) =>
        Store = Kind == ReadKind.Store ? (Store)native->Store : null;
}

/// <summary>A way to finish the name at the cursor.</summary>
public sealed partial class Completion
{
    /// <inheritdoc/>
    public override string ToString() => Text;
}

/// <summary>The call of a builtin that is open at the cursor.</summary>
public sealed class Signature
{
    internal unsafe Signature(NativeSignature* call)
    {
        (Topic, Argument) = (Reference.At(call->Topic)!, call->Argument);
        (ParameterStart, ParameterLength) =
            Utf8.ToSpan(Topic.Parameters, call->ParamStart, call->ParamEnd);
    }

    /// <summary>The builtin.</summary>
    public Topic Topic { get; }

    /// <summary>Which argument the cursor is in, from 0.</summary>
    public int Argument { get; }

    /// <summary>Where that argument is in <see cref="Topic.Parameters"/>.</summary>
    public int ParameterStart { get; }

    /// <summary>How many chars it covers there; 0 if that is not known.</summary>
    public int ParameterLength { get; }
}

/// <summary>A builtin, as the reference describes it.</summary>
public sealed class Topic
{
    private readonly string help;

    internal unsafe Topic(TopicKind kind, NativeTopic* topic, string? extras)
    {
        Kind = kind;
        Names = topic->Names.Split(' ');
        Parameters = topic->Params;
        help = topic->Help;
        Example = topic->Example;
        Result = topic->Result;
        TrigexOnlyNames = extras == "*" ? Names : extras?.Split(' ') ?? [];
    }

    /// <summary>Where it can be used.</summary>
    public TopicKind Kind { get; }

    /// <summary>The usual name, then its aliases.</summary>
    public IReadOnlyList<string> Names { get; }

    /// <summary>"x1, y1, x2, y2", or "".</summary>
    public string Parameters { get; }

    /// <summary>A sentence or two.</summary>
    public string Help => Messages.Translate(help);

    /// <summary>A formula for a function or a constant, and otherwise a template.</summary>
    public string Example { get; }

    /// <summary>What the example prints.</summary>
    public string Result { get; }

    /// <summary>Those of the names that Triggernometry lacks.</summary>
    public IReadOnlyList<string> TrigexOnlyNames { get; }

    /// <inheritdoc/>
    public override string ToString() => Names[0];
}

/// <summary>The tables that define the language.</summary>
public static unsafe class Reference
{
    private static readonly Dictionary<IntPtr, Topic> ByAddress = [];
    private static readonly Lazy<Topic[]> All = new(ReadAll);

    /// <summary>Every builtin, kind by kind.</summary>
    public static IReadOnlyList<Topic> Topics
    {
        get
        {
            NativeLoader.EnsureLoaded();
            return All.Value;
        }
    }

    internal static Topic? At(NativeTopic* topic) =>
        Topics.Count > 0 && ByAddress.TryGetValue((IntPtr)topic, out Topic found) ? found : null;

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Topic[] ReadAll()
    {
        var topics = new List<Topic>();
        foreach (TopicKind kind in Enum.GetValues(typeof(TopicKind)))
        {
            NativeTopic* row;
            for (nuint i = 0; (row = Native.tx_topic_at(kind, i)) != null; i++)
            {
                string? extras = Utf8.DecodeOrNull(Native.tx_topic_extras(kind, i));
                topics.Add(ByAddress[(IntPtr)row] = new Topic(kind, row, extras));
            }
        }
        return [.. topics];
    }
}
