using System;
using Trigex.Interop;

namespace Trigex;

/// <summary>A fault and its place. If a callback threw, that is the inner exception.</summary>
public sealed unsafe class TrigexException : Exception
{
    internal TrigexException(ErrorCode code, string message)
        : base(Messages.Translate(message)) => Code = code;

    internal TrigexException(NativeError* error, string expression, Exception? cause = null)
        : base(Messages.Translate(error->Message), cause)
    {
        Code = error->Code;
        Hint = Messages.Translate(error->Hint);
        Expression = expression;
        (Start, Length) = Utf8.ToSpan(expression, error->Start, error->End);
        Pasted = error->Pasted;
        (PastedStart, PastedLength) = Utf8.ToSpan(Pasted, error->PastedStart, error->PastedEnd);
        IsOnRightSide = error->Side == 2;
    }

    /// <summary>The kind of failure.</summary>
    public ErrorCode Code { get; }

    /// <summary>"did you mean 'distance'?", a signature, or "".</summary>
    public string Hint { get; private set; } = "";

    /// <summary>The line at fault in a pack or a test, from 1; otherwise 0.</summary>
    public int Line { get; private set; }

    /// <summary>The source that failed, or "" if the fault is not in an expression.</summary>
    public string Expression { get; } = "";

    /// <summary>Where the fault begins in <see cref="Expression"/>, as a string index.</summary>
    public int Start { get; }

    /// <summary>The chars at fault; 0 when something is missing.</summary>
    public int Length { get; }

    /// <summary>If a value was pasted into what failed: the text around it. Otherwise "".</summary>
    public string Pasted { get; } = "";

    /// <summary>Where the fault begins in <see cref="Pasted"/>.</summary>
    public int PastedStart { get; }

    /// <summary>The chars at fault in <see cref="Pasted"/>.</summary>
    public int PastedLength { get; }

    /// <summary>From a comparison: whether <see cref="Expression"/> is its right side.</summary>
    public bool IsOnRightSide { get; }

    internal static TrigexException From(NativeError* error, string expression = "") =>
        new(error, expression, Callback.TakeException());

    /// <summary>For a call on a pack or a test, whose error has a line in place of a span.</summary>
    internal static TrigexException InFile(NativeError* error) =>
        new(error->Code, (error->Start > 0 ? $"line {error->Start}: " : "") + error->Message)
        {
            Line = error->Start,
            Hint = Messages.Translate(error->Hint),
        };

    /// <summary>For the functions that give a status alone.</summary>
    internal static void Check(ErrorCode status, string misuse = "an argument is out of range")
    {
        if (status == ErrorCode.None)
            return;
        throw new TrigexException(status, status switch
        {
            ErrorCode.Busy => "a callback cannot change the evaluator or state that called it",
            ErrorCode.Memory => "out of memory",
            _ => misuse,
        });
    }
}
