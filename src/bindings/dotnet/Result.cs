using System.Runtime.CompilerServices;
using Trigex.Interop;

namespace Trigex;

/// <summary>A formula's number or vector, or a template's text.</summary>
public readonly struct Result
{
    private readonly string? text;

    internal unsafe Result(in NativeResult result)
    {
        Kind = result.Type;
        X = Kind == ResultKind.Text ? 0 : result.X;
        Y = Kind == ResultKind.Vector ? result.Y : 0;
        text = Kind == ResultKind.Text ? result.Text : null;
    }

    /// <summary>A number, as the value of a bare name in a state file.</summary>
    public Result(double number) => X = number;

    /// <summary>A vector, likewise.</summary>
    public Result(double x, double y) => (Kind, X, Y) = (ResultKind.Vector, x, y);

    /// <summary>Which of the three it is.</summary>
    public ResultKind Kind { get; }

    /// <summary>The number, or a vector's x.</summary>
    public double X { get; }

    /// <summary>A vector's y.</summary>
    public double Y { get; }

    /// <summary>The text, a number as <c>${n:}</c> prints it, or "x, y".</summary>
    public override string ToString()
    {
        NativeLoader.EnsureLoaded();
        return text ?? (Kind == ResultKind.Vector ? $"{Format(X)}, {Format(Y)}" : Format(X));
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static unsafe string Format(double number)
    {
        byte* digits = stackalloc byte[Native.TX_NUMBER_SIZE];
        return Utf8.Decode(digits, Native.tx_format_number(number, digits));
    }
}
