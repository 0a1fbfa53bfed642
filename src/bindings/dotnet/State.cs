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

    // What might fail half way is tried here first.
    private readonly StateHandle trial;

    /// <summary>Makes an empty state.</summary>
    public State(Engine engine)
    {
        if (engine is null)
            throw new ArgumentNullException(nameof(engine));
        using var use = new EngineUse(engine.Handle);
        handle = Interop.Handle.Made(Native.tx_state_new(use.Handle));
        trial = Interop.Handle.Made(Native.tx_state_new(use.Handle));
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

    /// <summary>
    /// Freeing a world changes its state, so the finaliser must not do that while the state is in
    /// use. Holding the world here prevents it.
    /// </summary>
    internal World? World { get; set; }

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
        lock (SyncRoot)
            Native.tx_set(Handle, store, name, text);
    }

    /// <summary>Makes an empty list, dict or table, in place of any that has the name.</summary>
    public void SetEmpty(Store store, string name)
    {
        lock (SyncRoot)
            Native.tx_set_empty(Handle, store, name);
    }

    /// <summary>Sets a variable as people type it: "a, b", "a=1, b=2" or "a, b | c, d".</summary>
    public void SetTyped(Store store, string name, string text)
    {
        lock (SyncRoot)
            Native.tx_set_typed(Handle, store, name, text);
    }

    /// <summary>Replaces a list.</summary>
    public void SetList(Store store, string name, IEnumerable<string> items)
    {
        string[] all = items.ToArray();
        if (all.Contains(null))
            throw new ArgumentException("An item is null.", nameof(items));
        Require(store, NativeStoreKind.List);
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
        lock (SyncRoot)
            Native.tx_list_push(Handle, store, name, text);
    }

    /// <summary>Sets a key of a dict, which is made if it is missing.</summary>
    public void SetKey(Store store, string name, string key, string text)
    {
        lock (SyncRoot)
            Native.tx_dict_set(Handle, store, name, key, text);
    }

    /// <summary>Sets a cell of a table, which grows to hold it. Both counts start at 1.</summary>
    public void SetCell(Store store, string name, int column, int row, string text)
    {
        if (column < 1 || row < 1)
            throw new ArgumentOutOfRangeException(column < 1 ? nameof(column) : nameof(row));
        lock (SyncRoot)
            Native.tx_table_set(Handle, store, name, (nuint)column, (nuint)row, text);
    }

    /// <summary>Removes a name, which need not exist.</summary>
    public void Remove(Store store, string name)
    {
        lock (SyncRoot)
            TrigexException.Check(Native.tx_unset(Handle, store, name));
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
    /// added at the end of the list if there is none. If a value is refused, nothing changes.
    /// </summary>
    public void UpdateEntity(Entity entity)
    {
        lock (SyncRoot)
        {
            Rehearse(entity);
            Write(Handle, entity);
        }
    }

    /// <summary>
    /// Replaces all entities, as a frame loop does before it evaluates. If a value is refused,
    /// nothing changes. Given a list or an array, it allocates nothing.
    /// </summary>
    public void SetEntities(IEnumerable<Entity> entities)
    {
        IReadOnlyList<Entity> all = entities as IReadOnlyList<Entity> ?? entities.ToList();
        lock (SyncRoot)
        {
            for (int i = 0; i < all.Count; i++)
                Rehearse(all[i]);
            ClearEntities();
            for (int i = 0; i < all.Count; i++)
                Write(Handle, all[i]);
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
    /// The order that <c>${_party[1]}</c> counts in. With no IDs, as at first, it is the player
    /// and then the party by job.
    /// </summary>
    public void SetPartyOrder(params uint[] ids)
    {
        if (ids is null)
            throw new ArgumentNullException(nameof(ids));
        lock (SyncRoot)
        {
            ErrorCode status;
            fixed (uint* first = ids)
                status = Native.tx_set_party_order(Handle, first, (nuint)ids.Length);
            TrigexException.Check(status, "a party has at most 8 members");
        }
    }

    // ---- Reading back. Each result is a copy, or null if there is no such name. ----

    /// <summary>The names of a store, in the order in which they were first set.</summary>
    public IReadOnlyList<string> GetNames(Store store)
    {
        var names = new Collector<NativeItem, string>(item => item->Name);
        lock (SyncRoot)
            Native.tx_state_visit(Handle, store, names.Add);
        return [.. names.Take().Distinct()];
    }

    /// <summary>A capture, an env value, a special or a scalar.</summary>
    public string? Get(Store store, string name) =>
        ReadCells(store, NativeStoreKind.SingleValue, name)?[0][0].Value;

    /// <summary>A variable as the one line of text that <see cref="SetTyped"/> reads.</summary>
    public string GetTyped(Store store, string name)
    {
        var text = new TextCollector();
        lock (SyncRoot)
            Native.tx_get_typed(Handle, store, name, text.Add);
        return text.ToString();
    }

    /// <summary>The items of a list.</summary>
    public IReadOnlyList<string>? GetList(Store store, string name) =>
        ReadCells(store, NativeStoreKind.List, name)?.Select(row => row[0].Value).ToArray();

    /// <summary>The pairs of a dict, whose keys ignore case.</summary>
    public IReadOnlyDictionary<string, string>? GetDict(Store store, string name)
    {
        if (ReadCells(store, NativeStoreKind.Dict, name) is not { } rows)
            return null;
        var pairs = new Dictionary<string, string>(StringComparer.OrdinalIgnoreCase);
        foreach (KeyValuePair<string?, string>[] row in rows)
            pairs[row[0].Key!] = row[0].Value;
        return pairs;
    }

    /// <summary>The rows of a table.</summary>
    public IReadOnlyList<IReadOnlyList<string>>? GetTable(Store store, string name) =>
        ReadCells(store, NativeStoreKind.Table, name)
            ?.Select(row => row.Select(cell => cell.Value).ToArray()).ToArray();

    /// <summary>The entity with that ID.</summary>
    public Entity? GetEntity(uint id)
    {
        lock (SyncRoot)
        {
            using var lease = new Lease(Handle);
            IntPtr stored = Native.tx_entity_find(handle, id);
            return stored == IntPtr.Zero ? null : Entity.Copy(stored);
        }
    }

    /// <summary>All entities, in order.</summary>
    public IReadOnlyList<Entity> GetEntities()
    {
        var all = new List<Entity>();
        lock (SyncRoot)
        {
            using var lease = new Lease(Handle);
            for (IntPtr each = default; (each = Native.tx_entity_next(handle, each)) != default;)
                all.Add(Entity.Copy(each));
        }
        return all;
    }

    // ---- State files ----

    /// <summary>
    /// Replaces the content with a state file's. If the file is faulty, nothing changes.
    /// </summary>
    /// <returns>The file's bare names, for the caller to bind.</returns>
    public IReadOnlyDictionary<string, Result> Load(byte[] file)
    {
        lock (SyncRoot)
        {
            handle.ThrowIfDisposed(nameof(State));
            try
            {
                ReadFile(trial, file);
            }
            finally
            {
                TrigexException.Check(Native.tx_state_clear(trial));
            }
            Clear();
            return ReadFile(handle, file);
        }
    }

    /// <summary>The text of a state file, with these bare names in it.</summary>
    public string Save(IReadOnlyDictionary<string, Result>? names = null)
    {
        lock (SyncRoot)
            return WriteFile(Handle, names?.ToArray() ?? [], World?.Simulator);
    }

    /// <summary>An evaluator that reads the state keeps its values until it is disposed.</summary>
    public void Dispose()
    {
        handle.Dispose();
        trial.Dispose();
    }

    /// <summary>The simulator that keeps the state leaves out the defaults that it set.</summary>
    internal static string WriteFile(
        StateHandle state, KeyValuePair<string, Result>[] names, SimulatorHandle? simulator = null)
    {
        using var texts = new NativeTexts();
        var rows = new NativeBareName[names.Length];
        for (int i = 0; i < rows.Length; i++)
        {
            Result value = names[i].Value;
            if (value.Kind == ResultKind.Text)
                throw new ArgumentException("A bare name cannot hold text.", nameof(names));
            rows[i] = new() { Type = value.Kind, X = value.X, Y = value.Y };
            rows[i].NameRaw = texts.Add(names[i].Key);
        }
        var text = new TextCollector();
        fixed (NativeBareName* table = rows)
        {
            if (simulator is null)
                Native.tx_state_write(state, table, (nuint)rows.Length, text.TryAdd);
            else
                Native.tx_simulator_write_state(simulator, table, (nuint)rows.Length, text.TryAdd);
        }
        return text.ToString();
    }

    private static void Require(Store store, NativeStoreKind kind)
    {
        NativeStoreInfo* info = Native.tx_describe_store(store);
        if (info == null || info->Kind != kind)
            throw new ArgumentException($"{store} holds no {kind}.", nameof(store));
    }

    private static void Write(StateHandle state, Entity entity)
    {
        using var lease = new Lease(state);
        entity.WriteProperties(Native.tx_entity_add(state, entity.Id));
    }

    private static Dictionary<string, Result> ReadFile(StateHandle state, byte[] file)
    {
        var names = new Collector<NativeBareName, KeyValuePair<string, Result>>(name => new(
            name->Name, name->Type == ResultKind.Vector ? new(name->X, name->Y) : new(name->X)));
        Native.tx_state_read(state, file, names.Add);
        return names.Take().ToDictionary(pair => pair.Key, pair => pair.Value);
    }

    private void Rehearse(Entity entity)
    {
        if (entity is null)
            throw new ArgumentNullException(nameof(entity));
        handle.ThrowIfDisposed(nameof(State));
        try
        {
            Write(trial, entity);
        }
        finally
        {
            TrigexException.Check(Native.tx_entity_remove_all(trial));
        }
    }

    /// <summary>Row by row, each cell with its key if it is in a dict.</summary>
    private KeyValuePair<string?, string>[][]? ReadCells(
        Store store, NativeStoreKind kind, string name)
    {
        Require(store, kind);
        lock (SyncRoot)
        {
            using var lease = new Lease(Handle);
            nuint width, height;
            if (!Native.tx_size(handle, store, name, &width, &height))
                return null;
            var rows = new KeyValuePair<string?, string>[height][];
            for (nuint y = 0; y < height; y++)
            {
                rows[y] = new KeyValuePair<string?, string>[width];
                for (nuint x = 0; x < width; x++)
                {
                    NativeItem item;
                    Native.tx_get(handle, store, name, x + 1, y + 1, &item);
                    rows[y][x] = new(item.Key, item.Text);
                }
            }
            return rows;
        }
    }

    private void SetGroup(int number, Group group)
    {
        string text = group.Value, name = GroupName.Value(group);
        Set(Store.Captures, number.ToString(CultureInfo.InvariantCulture), text);
        if (name.Length > 0 && name[0] is < '0' or > '9')
            Set(Store.Captures, name, text);
    }
}
