using System;
using System.Collections.Generic;
using System.Globalization;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Trigex.Interop;

namespace Trigex;

/// <summary>A status effect on an entity.</summary>
[StructLayout(LayoutKind.Sequential)]
public readonly struct StatusEffect(ushort id, float timer, ushort stack = 0)
{
    // The order is that of tx_effect.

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
/// </summary>
public sealed unsafe class Entity(uint id)
{
    private static readonly byte[] IdName = Utf8.Name("ID");

    private readonly Dictionary<int, object> values = [];

    /// <summary>The game's ID.</summary>
    public uint Id { get; } = id;

    /// <summary>The statuses in order. If null, an update leaves them as they are.</summary>
    public StatusEffect[]? Statuses { get; set; }

    /// <summary>
    /// A stored property, by any name that templates know it by. The value is text (hex for an
    /// ID), or a number, enum or bool, which is kept as a double; null means not set.
    /// </summary>
    /// <exception cref="ArgumentException">There is no such property.</exception>
    public object? this[string property]
    {
        get => values.TryGetValue(Find(property), out object value) ? value : null;
        set
        {
            if (value is null)
                values.Remove(Find(property));
            else
                values[Find(property)] = value is string ? value : ToNumber(value);
        }
    }

    private static double ToNumber(object value) =>
        Convert.ToDouble(value, CultureInfo.InvariantCulture);

    private static int Find(string property)
    {
        NativeLoader.EnsureLoaded();
        int number = NumberOf(Utf8.Name(property));
        if (number < 0)
            throw new ArgumentException($"'{property}' is no stored property.", nameof(property));
        return number;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static int NumberOf(byte[] name) => Native.tx_property(name);

    internal void WriteId(IntPtr entity) =>
        Write(entity, NumberOf(IdName), (double)Id);

    internal void WriteProperties(IntPtr entity)
    {
        foreach (KeyValuePair<int, object> pair in values)
            Write(entity, pair.Key, pair.Value);
        if (Statuses is not { } effects)
            return;
        NativeError error;
        TrigexException.Check(
            Native.tx_entity_set_effects(entity, effects, (nuint)effects.Length, &error), &error);
    }

    private static void Write(IntPtr entity, int property, object value)
    {
        NativeError error;
        ErrorCode status = value is not string text
            ? Native.tx_entity_set_number(entity, property, (double)value, &error)
            : Native.tx_entity_set_text(
                entity, property, Utf8.Encode(text, out nuint length), length, &error);
        TrigexException.Check(status, &error);
    }
}
