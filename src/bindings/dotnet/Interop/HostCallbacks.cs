using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Trigex.Interop;

/// <summary>An evaluator's callbacks, and the functions through which C reaches them.</summary>
internal sealed unsafe class HostCallbacks
{
    [UnmanagedFunctionPointer(Native.C)]
    private delegate Answer SpecialCallback(IntPtr user, byte* body, nuint length, IntPtr reply);

    [UnmanagedFunctionPointer(Native.C)]
    private delegate Answer ByIdCallback(IntPtr user, uint id, IntPtr entity);

    [UnmanagedFunctionPointer(Native.C)]
    private delegate Answer AtCallback(IntPtr user, nuint index, IntPtr entity);

    [UnmanagedFunctionPointer(Native.C)]
    private delegate Answer WorldCallback(
        IntPtr user, byte* name, byte* index, byte* member, IntPtr reply);

    private static readonly IntPtr WorldPointer = Callback.Pointer<WorldCallback>(OnWorld);
    private static readonly IntPtr SpecialPointer = Callback.Pointer<SpecialCallback>(OnSpecial);
    private static readonly IntPtr ByIdPointer = Callback.Pointer<ByIdCallback>(OnEntityById);
    private static readonly IntPtr AtPointer = Callback.Pointer<AtCallback>(OnEntityAt);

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
            Size = (nuint)sizeof(NativeHost),
            User = self,
            Special = Special is null ? default : SpecialPointer,
            EntityById = FindEntity is null && ListEntities is null ? default : ByIdPointer,
            EntityAt = ListEntities is null ? default : AtPointer,
            ParsedSpecial = World is null ? default : WorldPointer,
        };
        TrigexException.Check(Native.tx_vm_set_host(vm, &host));
    }

    private List<Entity> Listed => listed ??= ListEntities?.Invoke()?.ToList() ?? [];

    private Entity? Find(uint id) =>
        FindEntity is { } find ? find(id) : Listed.Find(entity => entity.Id == id);

    private static Answer Fill(IntPtr blank, Entity? entity)
    {
        if (entity is null)
            return Answer.NotFound;
        entity.WriteId(blank);
        entity.WriteProperties(blank);
        return Answer.Found;
    }

    private static Answer OnSpecial(IntPtr user, byte* body, nuint length, IntPtr reply)
    {
        try
        {
            HostCallbacks host = Callback.Target<HostCallbacks>(user);
            string? text = host.Special?.Invoke(Utf8.Decode(body, length));
            return text is null ? Answer.NotFound : Callback.Reply(reply, text);
        }
        catch (Exception exception)
        {
            return Callback.Fail(exception, reply);
        }
    }

    private static Answer OnWorld(IntPtr user, byte* name, byte* index, byte* member, IntPtr reply)
    {
        try
        {
            return Callback.Target<HostCallbacks>(user).World!.Ask(name, index, member, reply);
        }
        catch (Exception exception)
        {
            return Callback.Fail(exception, reply);
        }
    }

    private static Answer OnEntityById(IntPtr user, uint id, IntPtr entity)
    {
        try
        {
            return Fill(entity, Callback.Target<HostCallbacks>(user).Find(id));
        }
        catch (Exception exception)
        {
            return Callback.Fail(exception);
        }
    }

    private static Answer OnEntityAt(IntPtr user, nuint index, IntPtr entity)
    {
        try
        {
            List<Entity> all = Callback.Target<HostCallbacks>(user).Listed;
            return Fill(entity, index < (nuint)all.Count ? all[(int)index] : null);
        }
        catch (Exception exception)
        {
            return Callback.Fail(exception);
        }
    }
}
