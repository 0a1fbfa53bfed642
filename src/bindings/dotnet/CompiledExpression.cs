using System;
using System.Collections.Generic;
using Trigex.Interop;

namespace Trigex;

/// <summary>A formula or template. It never changes, so threads may share it.</summary>
public sealed unsafe class CompiledExpression : IDisposable
{
    private readonly EngineHandle engine;

    internal CompiledExpression(EngineHandle engine, ProgramHandle handle, string source, Mode mode)
    {
        Handle = handle;
        Source = source;
        this.engine = engine;
        Mode = mode;
    }

    /// <summary>The text that it was compiled from.</summary>
    public string Source { get; }

    /// <summary>Whether it is a formula or a template.</summary>
    public Mode Mode { get; }

    /// <summary>What the result stands for, as far as the outermost step shows.</summary>
    public Meaning Meaning => Native.tx_program_meaning(Handle);

    /// <summary>False once a name has been bound or unbound since it was compiled.</summary>
    public bool IsCurrent => Native.tx_program_is_current(Handle);

    internal ProgramHandle Handle { get; }

    /// <summary>Each place that reads a variable, a capture, an entity or a bare name.</summary>
    public IReadOnlyList<Read> GetReads()
    {
        Handle.ThrowIfDisposed(nameof(CompiledExpression));
        var reads = new Collector<NativeRead, Read>(item => new(item, source: Source));
        using var use = new EngineUse(engine);
        TrigexException.Check(Native.tx_program_reads(Handle, reads.Add));
        return reads.Take();
    }

    /// <inheritdoc/>
    public void Dispose() => Handle.Dispose();

    /// <inheritdoc/>
    public override string ToString() => Source;
}
