using System;
using System.Collections.Generic;
using System.Linq;

namespace Trigex.Interop;

/// <summary>An evaluator's callbacks, and the functions through which C reaches them.</summary>
internal sealed unsafe class HostCallbacks
{
    private readonly VmHandle vm;
    private readonly IntPtr self;

    // One list serves a whole evaluation, however often the library goes through it.
    private List<Entity>? listed;

    public HostCallbacks(VmHandle vm)
    {
        this.vm = vm;
        self = vm.PointTo(this);
    }

    public Func<string, string?>? Special { get; set; }
    public Func<uint, Entity?>? FindEntity { get; set; }
    public Func<IEnumerable<Entity>>? ListEntities { get; set; }
    public World? World { get; set; }

    public void ForgetEntities() => listed = null;

    /// <summary>Tells the library which callbacks there are: an absent one has defaults.</summary>
    public void Install()
    {
        var host = new NativeHost
        {
            User = self,
            Special = Special is null ? null : OnSpecial,
            EntityById = FindEntity is null && ListEntities is null ? null : OnEntityById,
            EntityAt = ListEntities is null ? null : OnEntityAt,
            ParsedSpecial = World is null ? null : OnWorld,
        };
        TrigexException.Check(Native.tx_vm_set_host(vm, &host));
    }

    private List<Entity> Listed => listed ??= ListEntities?.Invoke()?.ToList() ?? [];

    private Entity? Find(uint id) =>
        FindEntity is { } find ? find(id) : Listed.Find(entity => entity.Id == id);

    private static NativeAnswer Fill(IntPtr blank, Entity? entity)
    {
        if (entity is null)
            return NativeAnswer.NotFound;
        entity.WriteId(blank);
        entity.WriteProperties(blank);
        return NativeAnswer.Found;
    }

    private static HostCallbacks Of(IntPtr user) => Callback.Target<HostCallbacks>(user);

    private static NativeAnswer OnSpecial(IntPtr user, byte* body, nuint length, IntPtr reply) =>
        Callback.Reply(reply, Of(user).Special?.Invoke(Utf8.Decode(body, length)));

    private static NativeAnswer OnWorld(
        IntPtr user, byte* name, byte* index, byte* member, IntPtr reply) =>
        Of(user).World!.Ask(name, index, member, reply);

    private static NativeAnswer OnEntityById(IntPtr user, uint id, IntPtr entity) =>
        Fill(entity, Of(user).Find(id));

    private static NativeAnswer OnEntityAt(IntPtr user, nuint index, IntPtr entity) =>
        Fill(entity, Of(user).Listed.ElementAtOrDefault((int)index));
}
