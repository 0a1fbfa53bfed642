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
public sealed partial class PackFinding
{
    /// <summary>The pack that has the fault.</summary>
    public Pack Pack { get; private set; } = null!;

    /// <summary>The attribute's value, in which the finding's span is.</summary>
    public string Source { get; private set; } = "";

    unsafe partial void Finish(NativePackFinding* native, List<Pack> packs, string source) =>
        (Pack, Source, Attribute) = (packs[native->Pack], source, Attribute ?? "");

    /// <inheritdoc/>
    public override string ToString() =>
        Messages.Translate($"line {Line}: ") + $"{Finding.Message} [{Finding.Code}]";
}

internal static unsafe class Checker
{
    private delegate void Run(IntPtr* packs, NativePackFindingFn report);

    public static IReadOnlyList<PackFinding> Check(Engine engine, Pack[] packs) =>
        Collect(engine, packs, (array, report) =>
            Native.tx_check(engine.Handle, array, (nuint)packs.Length, report));

    public static ReviewSummary Review(Engine engine, Pack[] packs, ReviewOptions options)
    {
        using var use = new EngineUse(engine.Handle);
        using ReviewHandle review = Handle.Made(Native.tx_review_new(use.Handle));
        foreach (string code in options.Off)
            Native.tx_review_set_codes(review, code, false);
        foreach (string code in options.On)
            Native.tx_review_set_codes(review, code, true);
        foreach (string text in options.Folders)
            Native.tx_review_add_folder(review, text);
        if (options.Baseline is { } file)
            Native.tx_review_read_baseline(review, file, true);
        NativeReviewSummary* summary = null;
        IReadOnlyList<PackFinding> findings = Collect(engine, packs, (array, report) => summary =
            Native.tx_review_run(review, array, (nuint)packs.Length, options.Grouped, report));
        return new ReviewSummary(summary) { Findings = findings };
    }

    private static IReadOnlyList<PackFinding> Collect(Engine engine, Pack[] given, Run run)
    {
        List<Pack> packs = [.. given ?? throw new ArgumentNullException(nameof(given))];
        var findings = new Collector<NativePackFinding, PackFinding>(item => new(item, packs));
        using var use = new EngineUse(engine.Handle);
        using var holder = new Holder();
        foreach (Pack pack in packs)
            holder.DependOn(pack?.Handle ?? throw new ArgumentException("A pack is null."));
        fixed (IntPtr* array = packs.Select(pack => pack.Handle.DangerousGetHandle()).ToArray())
            run(array, findings.Add);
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
