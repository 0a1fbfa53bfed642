namespace Trigex;

/// <summary>How an expression is read.</summary>
public enum Mode
{
    /// <summary>Placeholders are pasted, then the text is computed: <c>${x} + 1</c>.</summary>
    Formula,
    /// <summary>Placeholders are pasted, and that is all: <c>go ${v:side}</c>.</summary>
    Template,
}

/// <summary>The kind of a failure. Later releases may add more.</summary>
public enum ErrorCode
{
    /// <summary>No failure.</summary>
    None,
    /// <summary>The text is not well formed.</summary>
    Syntax,
    /// <summary>No such function, prefix, method, property, capture or name.</summary>
    Name,
    /// <summary>The wrong number of arguments.</summary>
    Arguments,
    /// <summary>A vector where a number is needed, or the like.</summary>
    Type,
    /// <summary>No finite result.</summary>
    Math,
    /// <summary>Text that is not what a function needs, or a missing variable.</summary>
    Value,
    /// <summary>An invalid regex.</summary>
    Regex,
    /// <summary>Invalid UTF-8.</summary>
    Encoding,
    /// <summary>Past a <see cref="Trigex.Limit"/>, which the message names.</summary>
    Limit,
    /// <summary>A callback failed, or only a host could answer and none did.</summary>
    Host,
    /// <summary>Out of native memory.</summary>
    Memory,
    /// <summary>A callback used the evaluator, or changed the state, that called it.</summary>
    Busy,
    /// <summary>The call itself is wrong, such as an expression of another engine.</summary>
    Usage,
    /// <summary>Valid in Triggernometry, but not available on this system.</summary>
    Unsupported,
}

/// <summary>What bounds the work of one expression.</summary>
public enum Limit
{
    /// <summary>UTF-8 bytes in an expression, also after pasting: 4 MiB.</summary>
    Source,
    /// <summary>Brackets within brackets, or placeholders likewise: 200.</summary>
    Nesting,
    /// <summary>Bytes of text that one evaluation makes: 64 MiB.</summary>
    Text,
    /// <summary>Passes of expansion in one evaluation: 1,000.</summary>
    Passes,
    /// <summary>One regex match. The default stands for 100 ms, and others in proportion.</summary>
    RegexSteps,
}

/// <summary>The parts of a <see cref="State"/>. Each has names of its own.</summary>
public enum Store
{
    /// <summary><c>${x}</c>; a numbered group is named "1".</summary>
    Captures,
    /// <summary><c>${env:x}</c>.</summary>
    Env,
    /// <summary>Standing answers by whole body: "_since", "_const[Port]".</summary>
    Specials,
    /// <summary><c>${v:x}</c>.</summary>
    Scalars,
    /// <summary><c>${l:x[1]}</c>.</summary>
    Lists,
    /// <summary><c>${d:x[key]}</c>.</summary>
    Dicts,
    /// <summary><c>${t:x[column][row]}</c>.</summary>
    Tables,
    /// <summary><c>${pv:x}</c>.</summary>
    PersistentScalars,
    /// <summary><c>${pl:x[1]}</c>.</summary>
    PersistentLists,
    /// <summary><c>${pd:x[key]}</c>.</summary>
    PersistentDicts,
    /// <summary><c>${pt:x[column][row]}</c>.</summary>
    PersistentTables,
}

/// <summary>What a <see cref="Result"/> holds.</summary>
public enum ResultKind
{
    /// <summary>A number, in X.</summary>
    Number,
    /// <summary>A vector, in X and Y.</summary>
    Vector,
    /// <summary>A template's text.</summary>
    Text,
}

/// <summary>How serious a <see cref="Finding"/> is.</summary>
public enum Severity
{
    /// <summary>Sure to fail.</summary>
    Error,
    /// <summary>Likely not what was meant.</summary>
    Warning,
    /// <summary>Could not be checked.</summary>
    Note,
}

/// <summary>What a <see cref="ExplainedStep"/> shows.</summary>
public enum StepKind
{
    /// <summary>A formula or a placeholder after pasting.</summary>
    Pasted,
    /// <summary>That formula with all its brackets.</summary>
    Bracketed,
    /// <summary>One operation or placeholder, with its value.</summary>
    Value,
}

/// <summary>What a <see cref="Read"/> reads.</summary>
public enum ReadKind
{
    /// <summary>A name in a <see cref="Trigex.Store"/>.</summary>
    Store,
    /// <summary>An entity. The name is what stands in the brackets, or "_me" or "_tgt".</summary>
    Entity,
    /// <summary>A bare name.</summary>
    Input,
}

/// <summary>The groups of the reference.</summary>
public enum TopicKind
{
    /// <summary><c>roundir(h, 8)</c>.</summary>
    Function,
    /// <summary><c>π</c>.</summary>
    Constant,
    /// <summary>The v of <c>${v:x}</c>.</summary>
    Prefix,
    /// <summary><c>${f:pick(1):a,b}</c>.</summary>
    StringFunction,
    /// <summary><c>${l:x.size}</c>.</summary>
    ListMethod,
    /// <summary><c>${d:x.size}</c>.</summary>
    DictMethod,
    /// <summary><c>${t:x.width}</c>.</summary>
    TableMethod,
    /// <summary><c>${_me.X}</c>.</summary>
    EntityMember,
    /// <summary><c>${_since}</c>.</summary>
    SpecialName,
}

/// <summary>What a <see cref="PackPart"/> is.</summary>
public enum PartKind
{
    /// <summary>A folder.</summary>
    Folder,
    /// <summary>A trigger.</summary>
    Trigger,
    /// <summary>An action.</summary>
    Action,
    /// <summary>A group of conditions.</summary>
    Group,
    /// <summary>A single condition.</summary>
    Comparison,
    /// <summary>An element that trigex does not know.</summary>
    Unknown,
}

/// <summary>How a <see cref="Pull"/> ended.</summary>
public enum PullOutcome
{
    /// <summary>It has not.</summary>
    Running,
    /// <summary>The party died.</summary>
    Wipe,
    /// <summary>The party won.</summary>
    Victory,
    /// <summary>The player left the zone, or entered it again.</summary>
    Left,
    /// <summary>A dungeon's arena opened, which it does after a win or a loss.</summary>
    Unsealed,
}

/// <summary>What a <see cref="Report"/> is about. Later releases may add more.</summary>
public enum ReportType
{
    /// <summary>Something said, shown or sent; or an action's error.</summary>
    Effect,
    /// <summary>A doubt about a pack or the log.</summary>
    Note,
    /// <summary>A pull's "start" or "end".</summary>
    Pull,
    /// <summary>With tracing: a trigger's regex matched, or another trigger fired it.</summary>
    Match,
    /// <summary>With tracing: one group of that match.</summary>
    Capture,
    /// <summary>With tracing: a condition, and whether it held.</summary>
    Condition,
    /// <summary>With tracing: a variable changed.</summary>
    Change,
    /// <summary>A trigger did not fire.</summary>
    Refusal,
}
