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
        : this(engine?.Handle ?? throw new ArgumentNullException(nameof(engine)), file, null)
    {
    }

    internal Pack(EngineHandle engine, byte[] file, NativeRepository* repository)
    {
        using var use = new EngineUse(engine);
        handle = repository == null
            ? Native.tx_pack_read(engine, file, ConvertCodePage)
            : Native.tx_pack_read_repository(repository, file, ConvertCodePage);
        Repositories = Callback.List<NativeRepository, Repository>(
            i => Native.tx_pack_repository(handle, i),
            each => new Repository(each) { Source = (engine, handle, (IntPtr)each) });
        handle.DependOn(use.Handle);
        Parts = ReadParts();
    }

    /// <summary>Every folder, trigger, action and condition, in the file's order.</summary>
    public IReadOnlyList<PackPart> Parts { get; }

    /// <summary>Those that a configuration file has enabled. They go after it, in order.</summary>
    public IReadOnlyList<Repository> Repositories { get; }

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

    /// <summary>For a simulator, which keeps it open even after the pack is disposed.</summary>
    internal PackHandle OpenHandle => handle;

    /// <summary>Reads a file.</summary>
    public static Pack Load(Engine engine, string path) => new(engine, File.ReadAllBytes(path));

    /// <summary>The file's text with new values for some attributes, or new attributes.</summary>
    public string Edit(IReadOnlyDictionary<(PackPart Part, string Attribute), string> values)
    {
        if (values.Keys.Any(key => key.Part.Pack != this || key.Attribute is null))
            throw new ArgumentException("An attribute is none of this pack.", nameof(values));
        using var texts = new NativeTexts();
        NativeAttributeEdit[] edits = [.. values.Select(each => new NativeAttributeEdit
        {
            Part = (NativePart*)each.Key.Part.Address,
            NameRaw = texts.Add(each.Key.Attribute),
            ValueRaw = texts.Add(each.Value ?? ""),
        })];
        var text = new TextCollector();
        fixed (NativeAttributeEdit* first = edits)
            Native.tx_pack_edit(Handle, first, (nuint)edits.Length, text.Add);
        return text.ToString();
    }

    /// <summary>A simulator that has the pack keeps working.</summary>
    public void Dispose() => handle.Dispose();

    internal PackPart? PartAt(NativePart* part) =>
        byAddress.TryGetValue((IntPtr)part, out PackPart found) ? found : null;

    internal static PackPart? PartAt(List<Pack> packs, NativePart* part)
    {
        PackPart? found = null;
        for (int i = 0; found is null && part != null && i < packs.Count; i++)
            found = packs[i].PartAt(part);
        return found;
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
}

/// <summary>A pack that a player subscribes to.</summary>
public sealed partial class Repository
{
    /// <summary>Where Triggernometry caches it, from the configuration file's folder.</summary>
    public string Path => $"{Native.TX_REPOSITORY_FOLDER}/{File}";

    internal (EngineHandle Engine, PackHandle Pack, IntPtr Address) Source { get; set; }

    /// <summary>Reads that file, with the player's switches and permissions.</summary>
    public unsafe Pack Read(byte[] file)
    {
        using var lease = new Lease(Source.Pack);
        return new Pack(Source.Engine, file, (NativeRepository*)Source.Address);
    }
}

/// <summary>An element of a <see cref="Trigex.Pack"/>.</summary>
public sealed class PackPart
{
    internal unsafe PackPart(Pack pack, NativePart* part, PackPart? parent)
    {
        (Pack, Parent, Address) = (pack, parent, (IntPtr)part);
        (Kind, Enabled, Line) = (part->Kind, part->Enabled, part->Line);
        (Element, Name, Id) = (part->Element, part->Name, part->Id);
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

    /// <summary>The XML element's name, such as "Trigger".</summary>
    public string Element { get; }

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
