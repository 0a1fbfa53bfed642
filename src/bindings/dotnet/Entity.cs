using System;
using System.Collections.Concurrent;
using System.Globalization;
using System.Runtime.CompilerServices;
using Trigex.Interop;

namespace Trigex;

/// <summary>A status effect on an entity.</summary>
public readonly struct StatusEffect(ushort id, float timer, ushort stack = 0)
{
    /// <summary>The game's number for the status.</summary>
    public ushort Id { get; } = id;

    /// <summary>The stack count.</summary>
    public ushort Stack { get; } = stack;

    /// <summary>Seconds left.</summary>
    public float Timer { get; } = timer;
}

/// <summary>
/// A description of a combatant, which trigex copies:
/// <c>new Entity(0x10FF0001) { ["Name"] = "Alpha", ["X"] = 103.5, ["InParty"] = true }</c>.
/// A frame loop keeps it and calls <see cref="Set(string, double)"/>, which allocates nothing.
/// </summary>
public sealed unsafe class Entity(uint id)
{
    private const int FewStatuses = 64;

    private static readonly ConcurrentDictionary<string, int> Numbers = new();
    private static readonly ConcurrentDictionary<string, double> JobIds = new();

    private Value[] values = new Value[8];
    private int count;

    /// <summary>The game's ID.</summary>
    public uint Id { get; } = id;

    /// <summary>The statuses in order. If null, an update leaves them as they are.</summary>
    public StatusEffect[]? Statuses { get; set; }

    /// <summary>
    /// A stored property, by any name that templates know it by. The value is text (hex for an
    /// ID), or a number, enum, bool or pointer, which is kept as a double; null means not set.
    /// "Job" is JobID, and takes a job's name too.
    /// </summary>
    /// <exception cref="ArgumentException">There is no such property, or no such job.</exception>
    public object? this[string property]
    {
        get
        {
            int index = IndexOf(Find(property));
            return index == count ? null : values[index].Text ?? (object)values[index].Number;
        }
        set
        {
            if (value is null)
                Remove(Find(property));
            else if (value is string text)
                Set(property, text);
            else
                Set(property, ToNumber(value));
        }
    }

    /// <summary>Sets a property to a number, and returns this entity.</summary>
    public Entity Set(string property, double number) => Put(new(Find(property), number, null));

    /// <summary>Sets a property to text, and returns this entity.</summary>
    public Entity Set(string property, string text) =>
        text is null ? throw new ArgumentNullException(nameof(text))
        : IsJob(property) ? Set(property, JobIds.GetOrAdd(text, static job => FindJob(job)))
        : Put(new(Find(property), 0, text));

    internal static Entity Copy(IntPtr stored)
    {
        var copy = new Entity((uint)Native.tx_entity_number(stored, Find("ID")));
        for (int property = 0; Native.tx_property_name(property) != null; property++)
        {
            copy.Put(Native.tx_property_type_of(property) == NativePropertyType.Text
                ? new(property, 0, Utf8.Decode(Native.tx_entity_text(stored, property)))
                : new(property, Native.tx_entity_number(stored, property), null));
        }
        copy.Remove(Find("ID"));
        nuint effectCount;
        NativeEffect* effects = Native.tx_entity_effects(stored, &effectCount);
        copy.Statuses = Callback.Copy(
            effects, (int)effectCount, it => new StatusEffect(it->Id, it->Timer, it->Stack));
        return copy;
    }

    internal void WriteId(IntPtr entity) => Write(entity, new(Find("ID"), Id, null));

    internal void WriteProperties(IntPtr entity)
    {
        for (int i = 0; i < count; i++)
            Write(entity, values[i]);
        if (Statuses is { } statuses)
            WriteStatuses(entity, statuses);
    }

    private static void WriteStatuses(IntPtr entity, StatusEffect[] all)
    {
        NativeEffect* onStack = stackalloc NativeEffect[FewStatuses];
        NativeEffect[]? many = all.Length > FewStatuses ? new NativeEffect[all.Length] : null;
        fixed (NativeEffect* onHeap = many)
        {
            NativeEffect* effects = onHeap == null ? onStack : onHeap;
            for (int i = 0; i < all.Length; i++)
                effects[i] = new() { Id = all[i].Id, Stack = all[i].Stack, Timer = all[i].Timer };
            Native.tx_entity_set_effects(entity, effects, (nuint)all.Length);
        }
    }

    private static double ToNumber(object value) => value switch
    {
        IntPtr address => address.ToInt64(),
        UIntPtr address => address.ToUInt64(),
        IConvertible number => number.ToDouble(CultureInfo.InvariantCulture),
        _ => throw new ArgumentException($"A {value.GetType().Name} is neither text nor a number."),
    };

    private static bool IsJob(string property) =>
        string.Equals(property, "Job", StringComparison.OrdinalIgnoreCase);

    private static double FindJob(string job)
    {
        using var engine = new Engine();
        using var state = new State(engine);
        try
        {
            state.UpdateEntity(new Entity(1).Put(new(Find("JobID"), 0, job)));
            return (double)state.GetEntity(1)!["JobID"]!;
        }
        catch (TrigexException)
        {
            throw new ArgumentException($"'{job}' is no job.", nameof(job));
        }
    }

    private static int Find(string property)
    {
        if (property is null)
            throw new ArgumentNullException(nameof(property));
        if (Numbers.TryGetValue(property, out int number))
            return number;
        NativeLoader.EnsureLoaded();
        number = NumberOf(IsJob(property) ? "JobID" : property);
        if (number < 0)
            throw new ArgumentException($"'{property}' is no stored property.", nameof(property));
        return Numbers[property] = number;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static int NumberOf(string name) => Native.tx_property(name);

    private static void Write(IntPtr entity, Value value)
    {
        if (value.Text is null)
            Native.tx_entity_set_number(entity, value.Property, value.Number);
        else
            Native.tx_entity_set_text(entity, value.Property, value.Text);
    }

    /// <summary>Gives the count if the property is not set.</summary>
    private int IndexOf(int property)
    {
        int index = 0;
        while (index < count && values[index].Property != property)
            index++;
        return index;
    }

    private Entity Put(Value value)
    {
        int index = IndexOf(value.Property);
        if (index == values.Length)
            Array.Resize(ref values, 2 * index);
        values[index] = value;
        count = Math.Max(count, index + 1);
        return this;
    }

    private void Remove(int property)
    {
        int index = IndexOf(property);
        if (index < count)
            values[index] = values[--count];
    }

    private readonly struct Value(int property, double number, string? text)
    {
        public int Property { get; } = property;
        public double Number { get; } = number;
        public string? Text { get; } = text;
    }
}
