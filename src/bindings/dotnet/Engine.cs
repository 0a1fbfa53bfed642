using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using Trigex.Interop;

namespace Trigex;

/// <summary>
/// Compiles expressions. Any number of threads may use it. A name that is bound serves the
/// expressions compiled from then on.
/// </summary>
public sealed unsafe class Engine : IDisposable
{
    private static readonly NativeFunctionFn Function = OnFunction;

    private readonly EngineHandle handle;

    // The library's pointers to these are weak.
    private readonly List<Func<double[], double>> functions = [];

    /// <summary>Makes an engine with .NET's regexes, case mapping and clock.</summary>
    /// <exception cref="DllNotFoundException">See <see cref="NativeLoader"/>.</exception>
    public Engine()
    {
        NativeLoader.EnsureLoaded();
        handle = Interop.Handle.Made(NewHandle());
    }

    internal EngineHandle Handle
    {
        get
        {
            handle.ThrowIfDisposed(nameof(Engine));
            return handle;
        }
    }

    /// <summary>Binds a bare name, such as the x of <c>x^2</c>.</summary>
    /// <returns>Its slot, for <see cref="Evaluator.SetInput(int, double)"/>.</returns>
    public int BindNumber(string name) => Bind(name, vector: false);

    /// <summary>Binds a name to a vector, which takes the slot returned and the next.</summary>
    public int BindVector(string name) => Bind(name, vector: true);

    /// <summary>
    /// Frees a bare name's slots for other names. What reads it must be compiled again.
    /// </summary>
    public void Unbind(string name)
    {
        using var change = new Change(Handle);
        Native.tx_unbind(handle, Utf8.Name(name));
    }

    /// <summary>
    /// Defines a function for formulas. It fails by throwing or by returning NaN, and is called on
    /// the thread that evaluates. <paramref name="maxArgs"/> may be int.MaxValue.
    /// </summary>
    public void BindFunction(string name, int minArgs, int maxArgs, Func<double[], double> function)
    {
        if (function is null)
            throw new ArgumentNullException(nameof(function));
        if (minArgs < 0 || maxArgs < minArgs)
            throw new ArgumentOutOfRangeException(nameof(minArgs), "It must be 0 to maxArgs.");
        nuint most = maxArgs == int.MaxValue ? ~(nuint)0 : (nuint)maxArgs;
        using var change = new Change(Handle);
        NativeError error;
        ErrorCode status = Native.tx_bind_function(
            handle, Utf8.Name(name), (nuint)minArgs, most, Function,
            handle.PointTo(function), &error);
        TrigexException.Check(status, &error);
        functions.Add(function);
    }

    /// <summary>The present value of a limit.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public int GetLimit(Limit limit) => (int)Native.tx_engine_limit(Handle, limit);

    /// <summary>Sets a limit, from 1 to 2^30.</summary>
    public void SetLimit(Limit limit, int value)
    {
        using var change = new Change(Handle);
        ErrorCode status = Native.tx_engine_set_limit(handle, limit, (nuint)value);
        TrigexException.Check(status, "a limit must be from 1 to 2^30");
    }

    /// <summary>Compiles a numeric expression.</summary>
    public CompiledExpression CompileFormula(string source) => Compile(source, Mode.Formula);

    /// <summary>Compiles a text template.</summary>
    public CompiledExpression CompileTemplate(string source) => Compile(source, Mode.Template);

    /// <summary>Compiles a formula or a template.</summary>
    /// <exception cref="TrigexException">The source is sure to fail.</exception>
    public CompiledExpression Compile(string source, Mode mode) => Compile(source, mode, false);

    /// <summary>The same, but what Triggernometry would not run is refused.</summary>
    public CompiledExpression CompileForGame(string source, Mode mode) =>
        Compile(source, mode, forGame: true);

    private CompiledExpression Compile(string source, Mode mode, bool forGame)
    {
        byte[] bytes = Encode(source, out nuint length);
        using var use = new EngineUse(Handle);
        Callback.TakeException();
        NativeError error;
        ProgramHandle program = forGame
            ? Native.tx_compile_for_game(handle, mode, bytes, length, &error)
            : Native.tx_compile(handle, mode, bytes, length, &error);
        if (program.IsInvalid)
            throw TrigexException.From(&error, source);
        program.DependOn(handle);
        return new CompiledExpression(handle, program, source, mode);
    }

    /// <summary>Lists the faults and traps of an expression without evaluating it.</summary>
    public IReadOnlyList<Finding> Lint(string source, Mode mode)
    {
        var findings = new Collector<NativeFinding, Finding>(item => new(item, source));
        Inspect(source, (bytes, length) =>
            Native.tx_lint(handle, mode, bytes, length, findings.Add, null, default));
        return findings.Take();
    }

    /// <summary>Says what each piece of the source is, for colouring. It may be faulty.</summary>
    public IReadOnlyList<Segment> Highlight(string source, Mode mode)
    {
        var segments = new Collector<NativeSegment, Segment>(item => new(item, source: source));
        Inspect(source, (bytes, length) =>
            Native.tx_highlight(handle, mode, bytes, length, segments.Add, default));
        return segments.Take();
    }

    /// <summary>The innermost call that is open at the cursor, given what is left of it.</summary>
    public Signature? GetSignature(string source, Mode mode)
    {
        var calls = new Collector<NativeSignature, Signature>(item => new(item));
        Inspect(source, (bytes, length) =>
            Native.tx_signature_help(handle, mode, bytes, length, calls.Add, default));
        return calls.Take() is { Count: > 0 } found ? found[0] : null;
    }

    /// <summary>
    /// The same expression in Triggernometry's own language. A bare name becomes its formula in
    /// <paramref name="spellings"/>, or else the capture of that name.
    /// </summary>
    /// <exception cref="TrigexException">It is faulty, or has no such form.</exception>
    public string Convert(
        string source, Mode mode, IReadOnlyDictionary<string, string>? spellings = null)
    {
        byte[] bytes = Encode(source, out nuint length);
        using var list = new TextList(
            spellings?.SelectMany(pair => new[] { pair.Key, pair.Value }));
        using var text = new TextCollector();
        using var use = new EngineUse(Handle);
        NativeError error;
        ErrorCode status = Native.tx_convert(
            handle, list.Pointers, mode, bytes, length, text.Add, default, &error);
        TrigexException.Check(status, &error, source);
        return text.ToString();
    }

    /// <summary>The ways to finish the name at the cursor, unsorted.</summary>
    /// <param name="source">What stands left of the cursor.</param>
    /// <param name="mode">How it is read.</param>
    /// <param name="state">Has the captures, variables and entities to offer.</param>
    public IReadOnlyList<Completion> Complete(string source, Mode mode, State? state = null)
    {
        var offers = new Collector<NativeCompletion, Completion>(item => new(item, source: source));
        lock (state?.SyncRoot ?? offers)
        {
            StateHandle values = state?.Handle ?? StateHandle.None;
            Inspect(source, (bytes, length) =>
                Native.tx_complete(handle, values, mode, bytes, length, offers.Add, default));
        }
        return offers.Take();
    }

    /// <summary>
    /// Finds the faults of packs without running them. Give together those that share variables.
    /// </summary>
    public IReadOnlyList<PackFinding> Check(params Pack[] packs) => Checker.Check(this, packs);

    /// <summary>The same as <c>trigex check</c> shows them: chosen, grouped and counted.</summary>
    public ReviewSummary Review(ReviewOptions options, params Pack[] packs) =>
        Checker.Review(this, packs, options ?? throw new ArgumentNullException(nameof(options)));

    /// <summary>What was made with the engine keeps working until it is disposed too.</summary>
    public void Dispose() => handle.Dispose();

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static EngineHandle NewHandle()
    {
        NativeServices services = Services.Table;
        var config = new NativeConfig { Services = &services };
        return Native.tx_engine_new(&config);
    }

    private static byte[] Encode(string source, out nuint length) =>
        Utf8.EncodeArgument(source, nameof(source), out length);

    /// <summary>Makes one of the calls that take a source, and give a status alone.</summary>
    private void Inspect(string source, Func<byte[], nuint, ErrorCode> call)
    {
        using var use = new EngineUse(Handle);
        TrigexException.Check(call(Encode(source, out nuint length), length));
    }

    private int Bind(string name, bool vector)
    {
        using var change = new Change(Handle);
        NativeError error;
        int slot = vector
            ? Native.tx_bind_vector(handle, Utf8.Name(name), &error)
            : Native.tx_bind_number(handle, Utf8.Name(name), &error);
        return slot >= 0 ? slot : throw TrigexException.From(&error);
    }

    private static double OnFunction(IntPtr user, double* args, nuint count)
    {
        try
        {
            double[] values = new double[count];
            for (int i = 0; i < values.Length; i++)
                values[i] = args[i];
            return Callback.Target<Func<double[], double>>(user)(values);
        }
        catch (Exception exception)
        {
            Callback.Fail(exception);
            return double.NaN;
        }
    }

    /// <summary>Sole use of the engine.</summary>
    private readonly ref struct Change
    {
        private readonly EngineHandle handle;

        public Change(EngineHandle handle)
        {
            handle.BeginChange();
            this.handle = handle;
        }

        public void Dispose() => handle.EndChange();
    }
}
