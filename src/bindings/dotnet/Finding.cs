using Trigex.Interop;

namespace Trigex;

/// <summary>A fault or trap that <see cref="Engine.Lint"/> found.</summary>
public sealed class Finding
{
    internal unsafe Finding(NativeFinding* finding, string source)
    {
        Severity = finding->Kind;
        Code = Utf8.Decode(finding->Code);
        Message = Utf8.Decode(finding->Text);
        Hint = Utf8.Decode(finding->Detail);
        Start = Utf8.ToIndex(source, finding->Start);
        Length = Utf8.ToIndex(source, finding->End) - Start;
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
