using System;
using System.Collections.Generic;
using System.Linq;
using Trigex.Interop;

namespace Trigex;

/// <summary>The options of <c>trigex check</c>, for <see cref="Engine.Review"/>.</summary>
public sealed class ReviewOptions
{
    /// <summary>The codes of warnings and notes to turn off, or "all".</summary>
    public IEnumerable<string> Off { get; set; } = [];

    /// <summary>Those to turn on after that.</summary>
    public IEnumerable<string> On { get; set; } = [];

    /// <summary>Only folders whose path has one of these texts in it are shown.</summary>
    public IEnumerable<string> Folders { get; set; } = [];

    /// <summary>A baseline's file. The findings that it lists are not shown.</summary>
    public byte[]? Baseline { get; set; }

    /// <summary>Whether to show only the first finding of each cause in each pack.</summary>
    public bool Grouped { get; set; } = true;
}

/// <summary>The findings of a review, with their counts and their baseline.</summary>
public sealed partial class ReviewSummary
{
    /// <summary>Those that are shown.</summary>
    public IReadOnlyList<PackFinding> Findings { get; internal set; } = [];
}

/// <summary>A fault that <see cref="Engine.Check"/> found.</summary>
public sealed class PackFinding
{
    internal unsafe PackFinding(NativePackFinding* found, Pack[] packs)
    {
        NativeAttribute* attribute = found->Attribute;
        Attribute = attribute == null ? "" : attribute->Name;
        Source = attribute == null ? "" : attribute->Value;
        Finding = new Finding(found->Finding, Source);
        Pack = packs[found->Pack];
        Part = Pack.PartAt(found->Part);
        Line = found->Line;
        Folder = found->Folder;
        Trigger = found->Trigger;
        (Cause, Others) = (found->Cause, found->Others);
        OtherLines = Callback.Copy(found->OtherLines, found->OtherLineCount, line => (int)*line);
    }

    /// <summary>What is wrong. Its span is in <see cref="Source"/>.</summary>
    public Finding Finding { get; }

    /// <summary>The pack that has the fault.</summary>
    public Pack Pack { get; }

    /// <summary>The part that has it.</summary>
    public PackPart? Part { get; }

    /// <summary>The attribute's name, or "" if the whole part is meant.</summary>
    public string Attribute { get; }

    /// <summary>The attribute's value.</summary>
    public string Source { get; }

    /// <summary>The line in the file, from 1.</summary>
    public int Line { get; }

    /// <summary>The path, as "Raids / Floor 1".</summary>
    public string Folder { get; }

    /// <summary>The trigger's name, or "" outside a trigger.</summary>
    public string Trigger { get; }

    /// <summary>Equal for the findings of a pack that one change would mend.</summary>
    public string Cause { get; }

    /// <summary>In a grouped review: how many more findings have this cause.</summary>
    public int Others { get; }

    /// <summary>The lines that those are on.</summary>
    public IReadOnlyList<int> OtherLines { get; }

    /// <inheritdoc/>
    public override string ToString() =>
        Messages.Translate($"line {Line}: ") + $"{Finding.Message} [{Finding.Code}]";
}

internal static unsafe class Checker
{
    private delegate ErrorCode Run(IntPtr* packs, NativePackFindingFn report, NativeError* error);

    public static IReadOnlyList<PackFinding> Check(Engine engine, Pack[] packs) =>
        Collect(engine, packs, (array, report, error) =>
            Native.tx_check(engine.Handle, array, (nuint)packs.Length, report, default, error));

    public static ReviewSummary Review(Engine engine, Pack[] packs, ReviewOptions options)
    {
        using var use = new EngineUse(engine.Handle);
        using ReviewHandle review = Handle.Made(Native.tx_review_new(use.Handle));
        Configure(review, options);
        NativeReviewSummary* summary = null;
        IReadOnlyList<PackFinding> findings = Collect(engine, packs, (array, report, error) =>
        {
            summary = Native.tx_review_run(
                review, array, (nuint)packs.Length, options.Grouped, report, default, error);
            return summary == null ? error->Code : ErrorCode.None;
        });
        return new ReviewSummary(summary) { Findings = findings };
    }

    private static void Configure(ReviewHandle review, ReviewOptions options)
    {
        foreach (byte[] code in options.Off.Select(Utf8.Name))
            TrigexException.Check(error => Native.tx_review_set_codes(review, code, false, error));
        foreach (byte[] code in options.On.Select(Utf8.Name))
            TrigexException.Check(error => Native.tx_review_set_codes(review, code, true, error));
        foreach (byte[] text in options.Folders.Select(Utf8.Name))
            TrigexException.Check(error => Native.tx_review_add_folder(review, text, error));
        if (options.Baseline is { } file)
        {
            TrigexException.Check(error =>
                Native.tx_review_read_baseline(review, file, (nuint)file.Length, true, error));
        }
    }

    private static IReadOnlyList<PackFinding> Collect(Engine engine, Pack[] given, Run run)
    {
        Pack[] packs = [.. given ?? throw new ArgumentNullException(nameof(given))];
        var findings = new Collector<NativePackFinding, PackFinding>(item => new(item, packs));
        using var use = new EngineUse(engine.Handle);
        using var holder = new Holder();
        foreach (Pack pack in packs)
            holder.DependOn(pack?.Handle ?? throw new ArgumentException("A pack is null."));
        NativeError error;
        fixed (IntPtr* array = packs.Select(pack => pack.Handle.DangerousGetHandle()).ToArray())
            TrigexException.Check(run(array, findings.Add, &error), &error);
        return findings.Take();
    }

    /// <summary>Keeps any number of handles open.</summary>
    private sealed class Holder : Handle
    {
        public override bool IsInvalid => false;

        protected override void Free()
        {
        }
    }
}
