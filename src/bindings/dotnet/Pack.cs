using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Trigex.Interop;

namespace Trigex;

/// <summary>An export of Triggernometry. It never changes, so threads may share it.</summary>
public sealed unsafe class Pack : IDisposable
{
    private readonly PackHandle handle;
    private readonly Dictionary<IntPtr, PackPart> byAddress = [];

    /// <summary>Reads the bytes of an export, or of Triggernometry's configuration file.</summary>
    /// <exception cref="TrigexException">They are no pack. The message has the line.</exception>
    public Pack(Engine engine, byte[] file)
    {
        if (engine is null || file is null)
            throw new ArgumentNullException(engine is null ? nameof(engine) : nameof(file));
        using var use = new EngineUse(engine.Handle);
        NativeError error;
        handle = Native.tx_pack_read(
            use.Handle, file, (nuint)file.Length, ConvertCodePage, default, &error);
        if (handle.IsInvalid)
        {
            string message = error.Message;
            throw new TrigexException(
                error.Code, error.Start > 0 ? $"line {error.Start}: {message}" : message);
        }
        handle.DependOn(use.Handle);
        Parts = ReadParts();
    }

    /// <summary>Every folder, trigger, action and condition, in the file's order.</summary>
    public IReadOnlyList<PackPart> Parts { get; }

    /// <summary>Those parts that are triggers, disabled ones too.</summary>
    public IEnumerable<PackPart> Triggers => Parts.Where(part => part.Kind == PartKind.Trigger);

    internal PackHandle Handle
    {
        get
        {
            handle.ThrowIfDisposed(nameof(Pack));
            return handle;
        }
    }

    /// <summary>Reads a file.</summary>
    public static Pack Load(Engine engine, string path) => new(engine, File.ReadAllBytes(path));

    /// <summary>A simulator that has the pack keeps working.</summary>
    public void Dispose() => handle.Dispose();

    internal PackPart? PartAt(NativePart* part) =>
        byAddress.TryGetValue((IntPtr)part, out PackPart found) ? found : null;

    internal static IReadOnlyList<PackFinding> Check(Engine engine, Pack[] given)
    {
        Pack[] packs = [.. given ?? throw new ArgumentNullException(nameof(given))];
        var findings = new Collector<NativePackFinding, PackFinding>(item => new(item, packs));
        using var use = new EngineUse(engine.Handle);
        using var holder = new Holder();
        foreach (Pack pack in packs)
            holder.DependOn(pack?.Handle ?? throw new ArgumentException("A pack is null."));
        IntPtr[] addresses = [.. packs.Select(pack => pack.handle.DangerousGetHandle())];
        NativeError error;
        fixed (IntPtr* first = addresses)
        {
            ErrorCode status = Native.tx_check(
                use.Handle, first, (nuint)packs.Length, findings.Add, default, &error);
            TrigexException.Check(status, &error);
        }
        return findings.Take();
    }

    /// <summary>.NET has GB2312 and its kin, but unlike .NET Framework keeps them apart.</summary>
    private static Encoding FindCodePage(string name)
    {
        // U+FFFF marks invalid bytes, since XML forbids it anyway.
        var invalid = new DecoderReplacementFallback("\uFFFF");
        var provider = Type
            .GetType("System.Text.CodePagesEncodingProvider, System.Text.Encoding.CodePages")?
            .GetProperty("Instance")?.GetValue(null) as EncodingProvider;
        return provider?.GetEncoding(name, EncoderFallback.ReplacementFallback, invalid)
            ?? Encoding.GetEncoding(name, EncoderFallback.ReplacementFallback, invalid);
    }

    private static nuint ConvertCodePage(
        IntPtr user, byte* name, byte* bytes, nuint length, byte* utf8)
    {
        try
        {
            string text = FindCodePage(Utf8.Decode(name)).GetString(bytes, (int)length);
            int written = 0, room = checked(3 * (int)length);
            string[] runs = text.Split('\uFFFF');
            for (int i = 0; i < runs.Length; i++)
            {
                if (i > 0)
                    utf8[written++] = 0xFF;
                fixed (char* chars = runs[i])
                {
                    written += Encoding.UTF8.GetBytes(
                        chars, runs[i].Length, utf8 + written, room - written);
                }
            }
            return (nuint)written;
        }
        catch (Exception)
        {
            return ~(nuint)0;
        }
    }

    // Without recursion, since a file may nest deeply.
    private List<PackPart> ReadParts()
    {
        var parts = new List<PackPart>();
        for (NativePart* part = Native.tx_pack_root(handle); part != null;)
        {
            parts.Add(byAddress[(IntPtr)part] = new PackPart(this, part, PartAt(part->Parent)));
            NativePart* next = part->FirstChild;
            for (; next == null && part != null; part = part->Parent)
                next = part->Next;
            part = next;
        }
        return parts;
    }

    /// <summary>Keeps any number of handles open.</summary>
    private sealed class Holder : Handle
    {
        public override bool IsInvalid => false;

        protected override void Free()
        {
        }
    }
}

/// <summary>An element of a <see cref="Trigex.Pack"/>.</summary>
public sealed class PackPart
{
    internal unsafe PackPart(Pack pack, NativePart* part, PackPart? parent)
    {
        (Pack, Parent, Address) = (pack, parent, (IntPtr)part);
        (Kind, Enabled, Line) = (part->Kind, part->Enabled, part->Line);
        Name = part->Name;
        Id = part->Id;
        var attributes = new Dictionary<string, string>();
        NativeAttribute* each;
        for (nuint i = 0; (each = Native.tx_part_attribute(part, i)) != null; i++)
            attributes[each->Name] = each->Value;
        Attributes = attributes;
    }

    /// <summary>The pack that has it.</summary>
    public Pack Pack { get; }

    /// <summary>The part around it.</summary>
    public PackPart? Parent { get; }

    /// <summary>What it is.</summary>
    public PartKind Kind { get; }

    /// <summary>Its own flag, whatever those of the parts around it say.</summary>
    public bool Enabled { get; }

    /// <summary>Its line in the file, from 1.</summary>
    public int Line { get; }

    /// <summary>A folder's or trigger's name, an action's type, or "".</summary>
    public string Name { get; }

    /// <summary>A folder's or trigger's ID, or "".</summary>
    public string Id { get; }

    /// <summary>By their names in the file.</summary>
    public IReadOnlyDictionary<string, string> Attributes { get; }

    internal IntPtr Address { get; }

    /// <inheritdoc/>
    public override string ToString() => Name;
}

/// <summary>A fault that <see cref="Engine.Check"/> found.</summary>
public sealed class PackFinding
{
    internal unsafe PackFinding(NativePackFinding* found, Pack[] packs)
    {
        NativeAttribute* attribute = found->Attribute;
        Attribute = attribute == null ? "" : attribute->Name;
        Source = attribute == null ? "" : attribute->Value;
        Finding = new Finding(found->Finding, Source);
        Pack = packs[found->Pack];
        Part = Pack.PartAt(found->Part);
        Line = found->Line;
        Folder = found->Folder;
        Trigger = found->Trigger;
        Cause = found->Cause;
    }

    /// <summary>What is wrong. Its span is in <see cref="Source"/>.</summary>
    public Finding Finding { get; }

    /// <summary>The pack that has the fault.</summary>
    public Pack Pack { get; }

    /// <summary>The part that has it.</summary>
    public PackPart? Part { get; }

    /// <summary>The attribute's name, or "" if the whole part is meant.</summary>
    public string Attribute { get; }

    /// <summary>The attribute's value.</summary>
    public string Source { get; }

    /// <summary>The line in the file, from 1.</summary>
    public int Line { get; }

    /// <summary>The path, as "Raids / Floor 1".</summary>
    public string Folder { get; }

    /// <summary>The trigger's name, or "" outside a trigger.</summary>
    public string Trigger { get; }

    /// <summary>Equal for the findings of a pack that one change would mend.</summary>
    public string Cause { get; }

    /// <inheritdoc/>
    public override string ToString() =>
        Messages.Translate($"line {Line}: ") + $"{Finding.Message} [{Finding.Code}]";
}
