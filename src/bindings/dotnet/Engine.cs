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
    private static readonly NativeFunctionFn Function = Native.Guard(OnFunction);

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
        Native.tx_unbind(handle, name);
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
        Native.tx_bind_function(
            handle, name, (nuint)minArgs, most, Function, handle.PointTo(function));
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
        using var use = new EngineUse(Handle);
        ProgramHandle program = forGame
            ? Native.tx_compile_for_game(handle, mode, source)
            : Native.tx_compile(handle, mode, source);
        program.DependOn(handle);
        return new CompiledExpression(handle, program, source, mode);
    }

    /// <summary>Lists the faults and traps of an expression without evaluating it.</summary>
    public IReadOnlyList<Finding> Lint(string source, Mode mode) => Inspect<NativeFinding, Finding>(
        item => new(item, source), all => Native.tx_lint(handle, mode, source, all.Add, null));

    /// <summary>Says what each piece of the source is, for colouring. It may be faulty.</summary>
    public IReadOnlyList<Segment> Highlight(string source, Mode mode) =>
        Inspect<NativeSegment, Segment>(item => new(item, source: source),
            all => Native.tx_highlight(handle, mode, source, all.Add));

    /// <summary>The innermost call that is open at the cursor, given what is left of it.</summary>
    public Signature? GetSignature(string source, Mode mode) => Inspect<NativeSignature, Signature>(
        item => new(item), all => Native.tx_signature_help(handle, mode, source, all.Add))
        .SingleOrDefault();

    /// <summary>
    /// The same expression in Triggernometry's own language. A bare name becomes its formula in
    /// <paramref name="spellings"/>, or else the capture of that name.
    /// </summary>
    /// <exception cref="TrigexException">It is faulty, or has no such form.</exception>
    public string Convert(
        string source, Mode mode, IReadOnlyDictionary<string, string>? spellings = null)
    {
        using var texts = new NativeTexts();
        var list = new byte*[2 * (spellings?.Count ?? 0) + 1];
        int count = 0;
        foreach (KeyValuePair<string, string> pair in spellings?.ToArray() ?? [])
        {
            list[count++] = texts.Add(pair.Key);
            list[count++] = texts.Add(pair.Value ?? "");
        }
        var text = new TextCollector();
        using var use = new EngineUse(Handle);
        fixed (byte** first = list)
            Native.tx_convert(handle, first, mode, source, text.Add);
        return text.ToString();
    }

    /// <summary>The ways to finish the name at the cursor, unsorted.</summary>
    /// <param name="source">What stands left of the cursor.</param>
    /// <param name="mode">How it is read.</param>
    /// <param name="state">Has the captures, variables and entities to offer.</param>
    public IReadOnlyList<Completion> Complete(string source, Mode mode, State? state = null)
    {
        lock (state?.SyncRoot ?? new())
        {
            StateHandle values = state?.Handle ?? StateHandle.None;
            return Inspect<NativeCompletion, Completion>(item => new(item, source: source),
                all => Native.tx_complete(handle, values, mode, source, all.Add));
        }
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

    /// <summary>Collects from one of the calls that give a status alone.</summary>
    private IReadOnlyList<T> Inspect<TNative, T>(
        Reader<TNative, T> read, Func<Collector<TNative, T>, ErrorCode> call)
        where TNative : unmanaged
    {
        var all = new Collector<TNative, T>(read);
        using var use = new EngineUse(Handle);
        TrigexException.Check(call(all));
        return all.Take();
    }

    private int Bind(string name, bool vector)
    {
        using var change = new Change(Handle);
        return vector ? Native.tx_bind_vector(handle, name) : Native.tx_bind_number(handle, name);
    }

    private static double OnFunction(IntPtr user, double* args, nuint count) =>
        Callback.Target<Func<double[], double>>(user)(Callback.Copy(args, (int)count, arg => *arg));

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
