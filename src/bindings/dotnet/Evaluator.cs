using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Threading;
using Trigex.Interop;

namespace Trigex;

/// <summary>
/// Evaluates the expressions of one engine against one state. Any thread may use it, but calls
/// take turns with all others on that state: parallel work needs an evaluator and a state each.
/// </summary>
public sealed unsafe class Evaluator : IDisposable
{
    private const int InputSlots = Native.TX_INPUT_SLOTS;

    private readonly Engine engine;
    private readonly EngineHandle settings;
    private readonly object gate;
    private readonly VmHandle handle;
    private readonly HostCallbacks host;
    private readonly double* inputs;
    private bool running, alwaysPaste, expandGameText;
    private NativeError lastError;
    private string? lastSource;
    private Exception? lastCause;

    /// <summary>Without a state, only bare names and callbacks give values.</summary>
    public Evaluator(Engine engine, State? state = null)
    {
        this.engine = engine ?? throw new ArgumentNullException(nameof(engine));
        gate = state?.SyncRoot ?? new object();
        settings = engine.Handle;
        StateHandle values = state?.Handle ?? new StateHandle();
        using var engineLease = new Lease(settings);
        using var stateLease = new Lease(values);
        lock (gate)
        {
            using var use = new EngineUse(settings);
            handle = Handle.Made(Native.tx_vm_new(settings, values));
        }
        handle.DependOn(settings);
        handle.DependOn(values);
        host = new HostCallbacks(handle);
        inputs = Native.tx_vm_inputs(handle);
    }

    /// <summary>
    /// Answers what only a host knows and the state lacks. It gets a placeholder's whole body,
    /// such as "_since" or "_const[Port]", and returns null if it has no answer.
    /// </summary>
    public Func<string, string?>? Special
    {
        get => host.Special;
        set => ChangeHost(() => host.Special = value);
    }

    /// <summary>Finds an entity that the state lacks by its ID, or returns null.</summary>
    public Func<uint, Entity?>? FindEntity
    {
        get => host.FindEntity;
        set => ChangeHost(() => host.FindEntity = value);
    }

    /// <summary>
    /// Lists the entities for look-ups by name, party or filter, and by ID too if there is no
    /// <see cref="FindEntity"/>. It is called once for each evaluation that needs it, so a frame
    /// loop does better with <see cref="State.SetEntities"/>.
    /// </summary>
    public Func<IEnumerable<Entity>>? ListEntities
    {
        get => host.ListEntities;
        set => ChangeHost(() => host.ListEntities = value);
    }

    /// <summary>Answers what only a log knows, such as <c>${_duration}</c> and waymarks.</summary>
    public World? World
    {
        get => host.World;
        set => ChangeHost(() => host.World = value);
    }

    /// <summary>Why the last <c>TryEvaluate</c> failed; null if it did not.</summary>
    public TrigexException? LastError
    {
        get
        {
            lock (gate)
            {
                NativeError error = lastError;
                return lastSource is null ? null : new(&error, lastSource, lastCause);
            }
        }
    }

    /// <summary>Paste and parse at every evaluation: the same results, only slower.</summary>
    public bool AlwaysPaste
    {
        get => alwaysPaste;
        set => alwaysPaste = SetOption(NativeOption.AlwaysPaste, value);
    }

    /// <summary>
    /// Expand <c>${...}</c> inside captures and entity names, as Triggernometry does. Anyone who
    /// can write to the chat can then run templates.
    /// </summary>
    public bool ExpandGameText
    {
        get => expandGameText;
        set => expandGameText = SetOption(NativeOption.ExpandGameText, value);
    }

    /// <summary>How often a value of an unexpected shape forced pasting and parsing.</summary>
    public long PasteCount
    {
        get
        {
            using var turn = new Turn(this);
            return (long)Native.tx_vm_paste_count(handle);
        }
    }

    /// <summary>Makes <c>random()</c> and <c>randjoin</c> repeatable.</summary>
    public void Seed(ulong seed)
    {
        using var turn = new Turn(this);
        Native.tx_vm_seed(handle, seed);
    }

    /// <summary>Sets a name that <see cref="Engine.BindNumber"/> bound.</summary>
    public void SetInput(int slot, double number)
    {
        if (slot is < 0 or >= InputSlots)
            throw new ArgumentOutOfRangeException(nameof(slot));
        lock (gate)
            Inputs[slot] = number;
        GC.KeepAlive(this);
    }

    /// <summary>Sets a name that <see cref="Engine.BindVector"/> bound.</summary>
    public void SetInput(int slot, double x, double y)
    {
        if (slot is < 0 or >= InputSlots - 1)
            throw new ArgumentOutOfRangeException(nameof(slot));
        lock (gate)
            (Inputs[slot], Inputs[slot + 1]) = (x, y);
        GC.KeepAlive(this);
    }

    /// <summary>Gives a formula's number or vector, or a template's text.</summary>
    /// <exception cref="TrigexException">It failed, or a callback threw.</exception>
    public Result Evaluate(CompiledExpression expression) => Run(expression, toStore: false);

    /// <summary>Gives a template's text, or a formula's result as it would be printed.</summary>
    public string EvaluateText(CompiledExpression expression) => Evaluate(expression).ToString();

    /// <summary>
    /// The same for a text that goes into a variable: a stranger's <c>${...}</c> in it stays text.
    /// </summary>
    public string EvaluateToStore(CompiledExpression expression) =>
        Run(expression, toStore: true).ToString();

    /// <summary>Gives a formula's number; any other result is an error.</summary>
    public double EvaluateNumber(CompiledExpression expression)
    {
        ProgramHandle program = ProgramOf(expression);
        using var turn = new Turn(this);
        double number;
        Native.tx_run_number(handle, program, &number, expression.Source);
        return number;
    }

    /// <summary>
    /// As <see cref="Evaluate"/>, but a fault gives false and allocates nothing.
    /// <see cref="LastError"/> then says why.
    /// </summary>
    public bool TryEvaluate(CompiledExpression expression, out Result result)
    {
        ProgramHandle program = ProgramOf(expression);
        using var turn = new Turn(this);
        NativeResult value;
        ErrorCode status;
        fixed (NativeError* error = &lastError)
            status = Native.tx_run(handle, program, &value, error);
        result = status == ErrorCode.None ? new Result(value) : default;
        return NoteOutcome(status, expression);
    }

    /// <summary>The same for <see cref="EvaluateNumber"/>. A fault gives NaN.</summary>
    public bool TryEvaluateNumber(CompiledExpression expression, out double number)
    {
        ProgramHandle program = ProgramOf(expression);
        using var turn = new Turn(this);
        double value;
        ErrorCode status;
        fixed (NativeError* error = &lastError)
            status = Native.tx_run_number(handle, program, &value, error);
        number = status == ErrorCode.None ? value : double.NaN;
        return NoteOutcome(status, expression);
    }

    /// <summary>The value of one placeholder, such as "_tgt.Role". It is not expanded.</summary>
    public string LookUp(string body)
    {
        using var turn = new Turn(this);
        NativeResult result;
        Native.tx_look_up(handle, body, &result);
        return result.Text;
    }

    /// <summary>Changes the state as the command's <c>:set</c> does: "l:order = MT, ST".</summary>
    public void Assign(string line)
    {
        using var turn = new Turn(this);
        Native.tx_assign_line(handle, line);
    }

    /// <summary>Evaluates slowly, and tells each step. A fault is part of the answer.</summary>
    public Explanation Explain(CompiledExpression expression)
    {
        ProgramHandle program = ProgramOf(expression);
        string source = expression.Source;
        var findings = new Collector<NativeFinding, Finding>(item => new(item, source));
        using var turn = new Turn(this);
        NativeResult result;
        NativeError error;
        bool succeeded = ErrorCode.None ==
            Native.tx_explain(handle, program, findings.Add, default, &result, &error);
        return succeeded
            ? new Explanation(findings.Take(), new Result(result), null)
            : new Explanation(findings.Take(), null, TrigexException.From(&error, source));
    }

    /// <summary>The first 16 look-ups that found nothing in the last evaluation.</summary>
    /// <param name="expression">What was evaluated, in whose source the spans are.</param>
    public IReadOnlyList<Read> GetMisses(CompiledExpression expression)
    {
        string source = expression?.Source ?? throw new ArgumentNullException(nameof(expression));
        var misses = new Collector<NativeRead, Read>(item => new(item, source: source));
        using var turn = new Turn(this);
        Native.tx_vm_misses(handle, misses.Add);
        return misses.Take();
    }

    /// <summary>Evaluates a formula once for each element of <paramref name="xs"/>.</summary>
    /// <param name="expression">The formula.</param>
    /// <param name="columns">An array per slot. A slot that has none keeps its input.</param>
    /// <param name="xs">Gets the numbers, or the vectors' x. A row that fails gets NaN.</param>
    /// <param name="ys">Gets the vectors' y.</param>
    /// <returns>How many rows failed.</returns>
    public int EvaluateColumns(
        CompiledExpression expression, double[]?[] columns, double[] xs, double[]? ys = null)
    {
        ProgramHandle program = ProgramOf(expression);
        if (columns is null || xs is null)
            throw new ArgumentNullException(xs is null ? nameof(xs) : nameof(columns));
        CheckColumn(ys, xs, null);
        int count = Math.Min(columns.Length, InputSlots), pinned = 0;
        GCHandle* pins = stackalloc GCHandle[count + 1];
        double** addresses = stackalloc double*[count + 1];
        try
        {
            for (; pinned < count; pinned++)
            {
                double[]? column = CheckColumn(columns[pinned], xs, ys);
                pins[pinned] = GCHandle.Alloc(column, GCHandleType.Pinned);
                addresses[pinned] = (double*)pins[pinned].AddrOfPinnedObject();
            }
            using var turn = new Turn(this);
            nuint failed = 0;
            fixed (double* x = xs, y = ys)
            {
                if (xs.Length > 0)
                {
                    Native.tx_run_columns(handle, program, addresses, (nuint)count,
                        (nuint)xs.Length, x, y, &failed, expression.Source);
                }
            }
            return (int)failed;
        }
        finally
        {
            while (pinned > 0)
                pins[--pinned].Free();
        }
    }

    /// <summary>Tests a condition. Where this throws, Triggernometry says false.</summary>
    /// <param name="comparison">A ConditionType: "NumericGreater", "RegexMatch"...</param>
    /// <param name="left">The left side.</param>
    /// <param name="right">The right side; null for NumericTrue and NumericFalse.</param>
    public bool Compare(string comparison, CompiledExpression left, CompiledExpression? right)
    {
        int kind = Native.tx_comparison(comparison);
        if (kind < 0)
            throw new ArgumentException($"'{comparison}' is no comparison.", nameof(comparison));
        ProgramHandle first = ProgramOf(left), second = right?.Handle ?? ProgramHandle.None;
        using var turn = new Turn(this);
        byte holds;
        NativeError error;
        ErrorCode status = Native.tx_compare(handle, kind, first, second, &holds, &error);
        return status == ErrorCode.None
            ? holds != 0
            : throw TrigexException.From(&error, error.Side == 2 ? right!.Source : left.Source);
    }

    /// <inheritdoc/>
    public void Dispose()
    {
        lock (gate)
            handle.Dispose();
    }

    /// <summary>To be written under the lock alone, which is quicker than a whole turn.</summary>
    private double* Inputs
    {
        get
        {
            handle.ThrowIfDisposed(nameof(Evaluator));
            TrigexException.Check(running ? ErrorCode.Busy : ErrorCode.None);
            return inputs;
        }
    }

    private static ProgramHandle ProgramOf(CompiledExpression expression) =>
        expression?.Handle ?? throw new ArgumentNullException(nameof(expression));

    private static double[]? CheckColumn(double[]? column, double[] xs, double[]? ys)
    {
        if (column?.Length < xs.Length)
            throw new ArgumentException("An array has fewer rows than xs.");
        if (column is not null && (column == xs || column == ys))
            throw new ArgumentException("xs and ys need arrays of their own.");
        return column;
    }

    private Result Run(CompiledExpression expression, bool toStore)
    {
        ProgramHandle program = ProgramOf(expression);
        using var turn = new Turn(this);
        NativeResult result;
        if (toStore)
            Native.tx_run_to_store(handle, program, &result, expression.Source);
        else
            Native.tx_run(handle, program, &result, expression.Source);
        return new Result(result);
    }

    private bool NoteOutcome(ErrorCode status, CompiledExpression expression)
    {
        lastSource = status == ErrorCode.None ? null : expression.Source;
        lastCause = Callback.TakeException();
        return status == ErrorCode.None;
    }

    private bool SetOption(NativeOption option, bool on)
    {
        using var turn = new Turn(this);
        TrigexException.Check(Native.tx_vm_set_option(handle, option, on));
        return on;
    }

    private void ChangeHost(Action change)
    {
        using var turn = new Turn(this);
        change();
        host.Install();
    }

    /// <summary>Sole use of the VM, with all that C may call kept from the collector.</summary>
    private readonly ref struct Turn
    {
        private readonly Evaluator owner;
        private readonly Lease lease;

        public Turn(Evaluator owner)
        {
            this.owner = owner;
            owner.handle.ThrowIfDisposed(nameof(Evaluator));
            lease = new Lease(owner.handle);
            Monitor.Enter(owner.gate);
            if (owner.running)
            {
                Monitor.Exit(owner.gate);
                lease.Dispose();
                TrigexException.Check(ErrorCode.Busy);
            }
            owner.running = true;
            owner.settings.BeginUse();
            Callback.TakeException();
        }

        public void Dispose()
        {
            owner.settings.EndUse();
            owner.running = false;
            owner.host.ForgetEntities();
            Monitor.Exit(owner.gate);
            lease.Dispose();
            GC.KeepAlive(owner.engine);
        }
    }
}
