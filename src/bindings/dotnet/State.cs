using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;
using Trigex.Interop;

namespace Trigex;

/// <summary>
/// What placeholders read: captures, variables and entities. Any thread may use it. Changes and
/// evaluations take turns, so none sees half of a call's work.
/// </summary>
public sealed unsafe class State : IDisposable
{
    private const int HighestGroup = 100_000;

    // Every runtime since .NET Framework 4.7 has Group.Name, but netstandard2.0 does not show it.
    private static readonly Lazy<Func<Group, string>> GroupName = new(() =>
        (Func<Group, string>)Delegate.CreateDelegate(
            typeof(Func<Group, string>),
            typeof(Group).GetProperty("Name")?.GetMethod
                ?? throw new PlatformNotSupportedException(".NET Framework 4.7 is needed.")));

    private readonly StateHandle handle;

    /// <summary>Makes an empty state.</summary>
    public State(Engine engine)
    {
        if (engine is null)
            throw new ArgumentNullException(nameof(engine));
        handle = Native.tx_state_new(engine.Handle);
        if (handle.IsInvalid)
            TrigexException.Check(ErrorCode.Memory);
    }

    /// <summary>
    /// The lock that changes and evaluations take. Hold it to keep other threads from coming
    /// between setting captures and evaluating.
    /// </summary>
    public object SyncRoot { get; } = new();

    /// <summary>The ID of the entity that <c>${_me}</c> is; 0 is no one.</summary>
    public uint PlayerId
    {
        get
        {
            lock (SyncRoot)
                return Native.tx_player(Handle);
        }
        set
        {
            lock (SyncRoot)
                TrigexException.Check(Native.tx_set_player(Handle, value));
        }
    }

    internal StateHandle Handle
    {
        get
        {
            handle.ThrowIfDisposed(nameof(State));
            return handle;
        }
    }

    /// <summary>
    /// Replaces all captures with the groups of a match, each under its number and its name. A
    /// group that took no part is empty. A match that failed leaves no captures.
    /// </summary>
    public void SetCaptures(Match match)
    {
        if (match is null)
            throw new ArgumentNullException(nameof(match));
        lock (SyncRoot)
        {
            Clear(Store.Captures);
            if (!match.Success)
                return;
            // (?<9>...) leaves a gap in the numbers, which .NET's own enumerator mishandles.
            GroupCollection groups = match.Groups;
            Group absent = groups[-1];
            for (int number = 0, found = 0; found < groups.Count; number++)
            {
                if (number > HighestGroup)
                    throw new ArgumentException($"A group's number is above {HighestGroup}.");
                if (ReferenceEquals(groups[number], absent))
                    continue;
                found++;
                SetGroup(number, groups[number]);
            }
        }
    }

    /// <summary>Sets a capture, an env value, a special or a scalar.</summary>
    public void Set(Store store, string name, string text)
    {
        byte[] bytes = Encode(text, out nuint length);
        NativeError error;
        lock (SyncRoot)
        {
            TrigexException.Check(
                Native.tx_set(Handle, store, Utf8.Name(name), bytes, length, &error), &error);
        }
    }

    /// <summary>Makes an empty list, dict or table, in place of any that has the name.</summary>
    public void SetEmpty(Store store, string name)
    {
        NativeError error;
        lock (SyncRoot)
        {
            TrigexException.Check(
                Native.tx_set_empty(Handle, store, Utf8.Name(name), &error), &error);
        }
    }

    /// <summary>Replaces a list.</summary>
    public void SetList(Store store, string name, IEnumerable<string> items)
    {
        string[] all = items.ToArray();
        if (all.Contains(null))
            throw new ArgumentException("An item is null.", nameof(items));
        if (store is not (Store.Lists or Store.PersistentLists))
            throw new ArgumentException($"{store} holds no lists.", nameof(store));
        lock (SyncRoot)
        {
            SetEmpty(store, name);
            foreach (string item in all)
                Push(store, name, item);
        }
    }

    /// <summary>Adds to the end of a list, which is made if it is missing.</summary>
    public void Push(Store store, string name, string text)
    {
        byte[] bytes = Encode(text, out nuint length);
        NativeError error;
        lock (SyncRoot)
        {
            TrigexException.Check(
                Native.tx_list_push(Handle, store, Utf8.Name(name), bytes, length, &error), &error);
        }
    }

    /// <summary>Sets a key of a dict, which is made if it is missing.</summary>
    public void SetKey(Store store, string name, string key, string text)
    {
        byte[] bytes = Encode(text, out nuint length);
        NativeError error;
        lock (SyncRoot)
        {
            ErrorCode status = Native.tx_dict_set(
                Handle, store, Utf8.Name(name), Utf8.Name(key), bytes, length, &error);
            TrigexException.Check(status, &error);
        }
    }

    /// <summary>Sets a cell of a table, which grows to hold it. Both counts start at 1.</summary>
    public void SetCell(Store store, string name, int column, int row, string text)
    {
        if (column < 1 || row < 1)
            throw new ArgumentOutOfRangeException(column < 1 ? nameof(column) : nameof(row));
        byte[] bytes = Encode(text, out nuint length);
        NativeError error;
        lock (SyncRoot)
        {
            ErrorCode status = Native.tx_table_set(
                Handle, store, Utf8.Name(name), (nuint)column, (nuint)row, bytes, length, &error);
            TrigexException.Check(status, &error);
        }
    }

    /// <summary>Removes a name, which need not exist.</summary>
    public void Remove(Store store, string name)
    {
        lock (SyncRoot)
            TrigexException.Check(Native.tx_unset(Handle, store, Utf8.Name(name)));
    }

    /// <summary>Removes all the names of one store.</summary>
    public void Clear(Store store)
    {
        lock (SyncRoot)
            TrigexException.Check(Native.tx_unset_all(Handle, store));
    }

    /// <summary>Forgets all values and entities.</summary>
    public void Clear()
    {
        lock (SyncRoot)
            TrigexException.Check(Native.tx_state_clear(Handle));
    }

    /// <summary>
    /// Sets the properties that <paramref name="entity"/> has on the entity with its ID, which is
    /// added at the end of the list if there is none.
    /// </summary>
    public void UpdateEntity(Entity entity)
    {
        if (entity is null)
            throw new ArgumentNullException(nameof(entity));
        lock (SyncRoot)
        {
            using var lease = new Lease(Handle);
            NativeError error;
            IntPtr stored = Native.tx_entity_add(handle, entity.Id, &error);
            if (stored == IntPtr.Zero)
                throw TrigexException.From(&error);
            entity.WriteProperties(stored);
        }
    }

    /// <summary>Removes an entity, which need not exist.</summary>
    public void RemoveEntity(uint id)
    {
        lock (SyncRoot)
            TrigexException.Check(Native.tx_entity_remove(Handle, id));
    }

    /// <summary>Removes all entities.</summary>
    public void ClearEntities()
    {
        lock (SyncRoot)
            TrigexException.Check(Native.tx_entity_remove_all(Handle));
    }

    /// <summary>
    /// The order that <c>${_party[1]}</c> counts in. With no IDs, as at first, it is the list
    /// order of the entities that have InParty.
    /// </summary>
    public void SetPartyOrder(params uint[] ids)
    {
        if (ids is null)
            throw new ArgumentNullException(nameof(ids));
        lock (SyncRoot)
        {
            ErrorCode status = Native.tx_set_party_order(Handle, ids, (nuint)ids.Length);
            TrigexException.Check(status, "a party has at most 8 members");
        }
    }

    /// <summary>An evaluator that reads the state keeps its values until it is disposed.</summary>
    public void Dispose() => handle.Dispose();

    private void SetGroup(int number, Group group)
    {
        string text = group.Value, name = GroupName.Value(group);
        Set(Store.Captures, number.ToString(CultureInfo.InvariantCulture), text);
        if (name.Length > 0 && name[0] is < '0' or > '9')
            Set(Store.Captures, name, text);
    }

    private static byte[] Encode(string text, out nuint length) =>
        Utf8.Encode(text ?? throw new ArgumentNullException(nameof(text)), out length);
}
