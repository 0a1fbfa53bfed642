using System;
using Trigex.Interop;

namespace Trigex;

/// <summary>A formula or template. It never changes, so threads may share it.</summary>
public sealed class CompiledExpression : IDisposable
{
    internal CompiledExpression(ProgramHandle handle, string source, Mode mode)
    {
        Handle = handle;
        Source = source;
        Mode = mode;
    }

    /// <summary>The text that it was compiled from.</summary>
    public string Source { get; }

    /// <summary>Whether it is a formula or a template.</summary>
    public Mode Mode { get; }

    internal ProgramHandle Handle { get; }

    /// <inheritdoc/>
    public void Dispose() => Handle.Dispose();

    /// <inheritdoc/>
    public override string ToString() => Source;
}
