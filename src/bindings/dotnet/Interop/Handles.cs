using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Trigex.Interop;

/// <summary>
/// Owns a native object and keeps alive what it points to, so that objects may be disposed or
/// finalised in any order. A subclass is generated for each kind of object.
/// </summary>
internal abstract class Handle() : SafeHandle(IntPtr.Zero, ownsHandle: true)
{
    private readonly List<Handle> parents = [];
    private readonly List<GCHandle> targets = [];
    private volatile bool disposed;
    private bool borrowed;

    public override bool IsInvalid => handle == IntPtr.Zero;

    /// <summary>A handle that frees nothing, for an object that another owns.</summary>
    public static T Borrow<T>(IntPtr address) where T : Handle, new()
    {
        var loan = new T { borrowed = true };
        loan.SetHandle(address);
        return loan;
    }

    /// <summary>A handle that others keep alive is not yet closed, but is not to be used.</summary>
    public void ThrowIfDisposed(string owner)
    {
        if (disposed)
            throw new ObjectDisposedException(owner);
    }

    /// <summary>For a function that gives NULL only when memory runs out.</summary>
    public static T Made<T>(T made) where T : Handle
    {
        TrigexException.Check(made.IsInvalid ? ErrorCode.Memory : ErrorCode.None);
        return made;
    }

    public void DependOn(Handle parent)
    {
        parents.Add(parent);
        bool added = false;
        try
        {
            parent.DangerousAddRef(ref added);
        }
        finally
        {
            if (!added)
                parents.Remove(parent);
        }
    }

    public void StopDependingOn(Handle parent)
    {
        if (parents.Remove(parent))
            parent.DangerousRelease();
    }

    /// <summary>
    /// A `user` pointer for callbacks. It is weak: a delegate often refers to the object that
    /// holds it, and a strong one would then keep both for ever.
    /// </summary>
    public IntPtr PointTo(object target)
    {
        GCHandle weak = GCHandle.Alloc(target, GCHandleType.Weak);
        targets.Add(weak);
        return GCHandle.ToIntPtr(weak);
    }

    protected abstract void Free();

    protected override void Dispose(bool disposing)
    {
        disposed = true;
        base.Dispose(disposing);
    }

    protected override bool ReleaseHandle()
    {
        if (!borrowed)
            Free();
        foreach (GCHandle target in targets)
            target.Free();
        foreach (Handle parent in parents)
            parent.DangerousRelease();
        return true;
    }
}

/// <summary>
/// The library lets many threads use an engine only while none changes it. So uses are counted, and
/// a change waits for a moment without any. A waiting change does not hold up new uses, since a
/// callback may need one to finish.
/// </summary>
internal sealed partial class EngineHandle
{
    private const int Changing = int.MinValue / 2;

    [ThreadStatic]
    private static int usesOnThisThread;

    private int uses;

    public void BeginUse()
    {
        for (SpinWait wait = default; Interlocked.Increment(ref uses) < 0; wait.SpinOnce())
            Interlocked.Decrement(ref uses);
        usesOnThisThread++;
    }

    public void EndUse()
    {
        usesOnThisThread--;
        Interlocked.Decrement(ref uses);
    }

    public void BeginChange()
    {
        SpinWait wait = default;
        for (; Interlocked.CompareExchange(ref uses, Changing, 0) != 0; wait.SpinOnce())
        {
            if (usesOnThisThread > 0)
                throw new InvalidOperationException("A callback cannot bind names or set limits.");
        }
    }

    public void EndChange() => Interlocked.Add(ref uses, -Changing);
}

/// <summary>Keeps an engine open and unchanged.</summary>
internal readonly ref struct EngineUse
{
    private readonly Lease lease;

    public EngineUse(EngineHandle handle)
    {
        lease = new Lease(handle);
        handle.BeginUse();
        Handle = handle;
    }

    public EngineHandle Handle { get; }

    public void Dispose()
    {
        Handle.EndUse();
        lease.Dispose();
    }
}

/// <summary>Keeps a handle open while a pointer into its object is in use.</summary>
internal readonly ref struct Lease
{
    private readonly Handle handle;

    public Lease(Handle handle)
    {
        bool added = false;
        handle.DangerousAddRef(ref added);
        this.handle = handle;
    }

    public void Dispose() => handle.DangerousRelease();
}

internal static class Hot
{
    /// <summary>
    /// AggressiveOptimization, which netstandard2.0 lacks and older runtimes ignore. .NET 8 first
    /// profiles other hot methods, which would cost a tenth of the time of a log fed line by line.
    /// </summary>
    public const MethodImplOptions Path = (MethodImplOptions)512;
}
