// Trigger packs and their check.

import { TrigexError } from './error.js';
import { codePageHandler } from './host.js';
import { type Finding, SourceReader } from './inspect.js';
import { allocated, collector, listed } from './library.js';
import type { Machine } from './machine.js';
import { type Pointer, type Structs, TX_REPOSITORY_FOLDER, type TxStatus } from './native.js';
import { asText, unexpected } from './shapes.js';
import type { FileContent } from './types.js';

export interface Attribute {
  readonly name: string;
  readonly value: string;
  readonly line: number;
  /** How Triggernometry uses the value. 'none' is a setting, or a leftover. */
  readonly use: Structs['tx_attribute']['use'];
}

/** An element of a pack. A 'group' holds conditions, and a 'comparison' is a single one. */
export class Part {
  readonly kind: Structs['tx_part']['kind'];
  /** Its own flag, whatever those of the parts around it say. */
  readonly enabled: boolean;
  readonly line: number;
  readonly element: string;
  /** A folder's or trigger's name, an action's type, or ''. */
  readonly name: string;
  readonly id: string;
  readonly parent: Part | undefined;
  readonly children: readonly Part[] = [];
  /** @internal */
  readonly pointer: Pointer<'tx_part'>;
  /** Attributes are most of a pack, and most are never asked for, so they are read on demand. */
  #attributes: readonly Attribute[] | (() => Attribute[]);

  /** @internal */
  constructor(
    pointer: Pointer, part: Structs['tx_part'], parent: Part | undefined, read: () => Attribute[],
  ) {
    this.kind = part.kind;
    this.enabled = part.enabled;
    this.line = part.line;
    this.element = part.element;
    this.name = part.name;
    this.id = part.id;
    this.pointer = pointer;
    this.parent = parent;
    this.#attributes = read;
    (parent?.children as Part[] | undefined)?.push(this);
  }

  get attributes(): readonly Attribute[] {
    if (typeof this.#attributes === 'function') this.#attributes = this.#attributes();
    return this.#attributes;
  }
}

/** An error, a warning or a note. Its span is in the attribute's value. */
export interface PackFinding extends Finding {
  pack: Pack;
  part: Part;
  /** Undefined if the finding is about the whole part. */
  attribute: Attribute | undefined;
  line: number;
  /** 'Raids / Floor 1' */
  folder: string;
  /** Its name, or '' outside a trigger. */
  trigger: string;
  /** Equal for the findings of a pack that one change would mend. */
  cause: string;
  /** In a grouped review: how many more findings have this cause, and on which lines. */
  others: number;
  otherLines: number[];
}

/** The options of `trigex check`. */
export interface ReviewOptions {
  /** The codes of warnings and notes to turn off, and then to turn on: 'dead-regex', or 'all'. */
  off?: readonly string[];
  on?: readonly string[];
  /** Only folders whose path has one of these texts in it are shown. */
  folders?: readonly string[];
  /** The findings that it lists are not shown. */
  baseline?: FileContent;
  /** Shows only the first finding of each cause in each pack. The default is true. */
  grouped?: boolean;
}

export type Review = Structs['tx_review_summary'] & { findings: PackFinding[] };

/** A pack that a player subscribes to. */
export type Repository = Structs['tx_repository'] & {
  /** Where Triggernometry caches it, from the configuration file's folder. */
  path: string;
  /** Reads that file, or an edited copy, with the player's switches and permissions. */
  read(file: FileContent): Pack;
};

/** A pack never changes. The garbage collector frees it, unless `dispose` has. */
export class Pack {
  /** Every part in the file's order, so the first is the outermost. */
  readonly parts: readonly Part[];
  /** @internal */
  readonly partAt = new Map<Pointer, Part>();
  readonly #attributeAt = new Map<Pointer, Attribute>();
  readonly #machine: Machine;
  #pointer: Pointer = 0;

  /** @internal */
  constructor(machine: Machine, file: FileContent, repository: Pointer = 0) {
    const { library, plainEngine } = machine;
    const { c } = library;
    const read = repository ? c.tx_pack_read_repository : c.tx_pack_read;
    machine.refuseIfRunning();
    this.#machine = machine;
    this.#pointer = library.withBytes(file, (bytes, size) =>
      library.withCallback('tx_code_page_fn', codePageHandler(library), (...convert) =>
        read(repository || plainEngine, bytes, size, ...convert, library.error)));
    if (this.#pointer === 0) throw library.lastFileError();
    collector.register(this, c.tx_pack_free.bind(c, this.#pointer), this);
    this.#readParts(c.tx_pack_root(this.#pointer), undefined);
    this.parts = [...this.partAt.values()];
  }

  /** Those that a configuration file has enabled. They go after it, in this order. */
  get repositories(): Repository[] {
    const machine = this.#machine;
    const at = (index: number) =>
      machine.library.c.tx_pack_repository(this.pointerIn(machine), index);
    return listed(at).map((pointer, index) => {
      const repository = machine.library.read('tx_repository', pointer);
      const read = (file: FileContent) => new Pack(machine, file, at(index));
      return { ...repository, path: `${TX_REPOSITORY_FOLDER}/${repository.file}`, read };
    });
  }

  #readParts(first: Pointer, parent: Part | undefined): void {
    for (let next = first; next !== 0;) {
      const pointer = next;
      const fields = this.#machine.library.read('tx_part', pointer);
      const part = new Part(pointer, fields, parent, () => this.#readAttributes(pointer));
      this.partAt.set(pointer, part);
      this.#readParts(fields.firstChild, part);
      next = fields.next;
    }
  }

  /** @internal */
  attributeOf(part: Part | undefined, pointer: Pointer): Attribute | undefined {
    return pointer !== 0 && part?.attributes ? this.#attributeAt.get(pointer) : undefined;
  }

  #readAttributes(part: Pointer): Attribute[] {
    const { library } = this.#machine;
    return listed((index) => library.c.tx_part_attribute(part, index)).map((pointer) => {
      const { name, value, line, use } = library.read('tx_attribute', pointer);
      const attribute = { name, value, line, use };
      this.#attributeAt.set(pointer, attribute);
      return attribute;
    });
  }

  /** @internal */
  pointerIn(machine: Machine): Pointer {
    if (machine !== this.#machine) throw new TrigexError('usage', 'the pack has another engine');
    if (this.#pointer === 0) throw new TrigexError('usage', 'the pack has been disposed of');
    return this.#pointer;
  }

  /**
   * The file's text with new values for some attributes, and all else as it was. `engine.pack`
   * reads it. A key may also be a part and a name, which is added if the part lacks it.
   */
  edit(values: ReadonlyMap<Attribute | { part: Part; name: string }, string>): string {
    const { library } = this.#machine;
    const text = library.c.tx_pack_text(this.pointerIn(this.#machine), library.output);
    const size = library.word(library.output);
    const pieces = [];
    let done = 0;
    const edits = [...values].map(([key, value]) => this.#splice(text, key, asText(value)));
    for (const { start, end, inserted } of edits.sort((a, b) => a.start - b.start)) {
      pieces.push(library.text(text + done, start - done), inserted);
      done = end;
    }
    // The text is no longer in whatever encoding the file's declaration names.
    return [...pieces, library.text(text + done, size - done)].join('')
      .replace(/^(<\?xml[^>]*?encoding\s*=\s*["'])[^"']*/, '$1utf-8');
  }

  /** What to put in place of which bytes of the text. A new attribute follows its part's last. */
  #splice(text: Pointer, key: Attribute | { part: Part; name: string }, value: string) {
    const { library } = this.#machine;
    const all = 'part' in key ? key.part.attributes : [key];
    const nearest = all.find(({ name }) => name === key.name) ?? all.at(-1);
    const found = [...this.#attributeAt].find(([, attribute]) => attribute === nearest);
    if (!found) throw new TrigexError('usage', 'an attribute is of another pack');
    const { start, end, name } = library.read('tx_attribute', found[0]);
    return name === key.name
      ? { start, end, inserted: escape(value, library.text(text + end, 1)) }
      : { start: end + 1, end: end + 1, inserted: ` ${key.name}="${escape(value, '"')}"` };
  }

  /** Frees the pack now. Its parts can still be read. */
  dispose(): void {
    this.#machine.refuseIfRunning();
    if ([...this.#machine.packsInUse].flat().includes(this)) {
      throw new TrigexError('usage', 'dispose of the simulator or test before its packs');
    }
    this.parts.forEach((part) => part.attributes); // while they can still be read
    collector.unregister(this);
    this.#machine.library.c.tx_pack_free(this.#pointer);
    this.#pointer = 0;
  }
}

/** As .NET writes them. A reader would turn a bare tab or line break into a space. */
const ESCAPES: Record<string, string> = {
  '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&apos;',
  '\t': '&#x9;', '\r': '&#xD;', '\n': '&#xA;',
};

function escape(value: string, quote: string): string {
  return value.replace(new RegExp(`[&<>"\t\r\n${quote}]`, 'g'), (character) => ESCAPES[character]);
}

/** @internal */
export function pointerOf(machine: Machine, pack: unknown): Pointer {
  if (!(pack instanceof Pack)) throw unexpected('a pack from engine.pack()', pack);
  return pack.pointerIn(machine);
}

/** @internal */
export function pointerOfPart(packs: readonly Pack[], part: Part): Pointer<'tx_part'> {
  if (part && packs.some(({ partAt }) => partAt.get(part.pointer) === part)) return part.pointer;
  throw new TrigexError('usage', 'expected a part of a pack that was added');
}

const PART_KEYS = ['origin', 'trigger', 'action', 'part'] as const;
type Places = Record<(typeof PART_KEYS)[number], Part> & Record<'pack' | 'originPack', Pack>
  & { attribute: Attribute };

/** A struct of the C API, with objects in place of its pointers into packs. */
export type Located<Struct> = {
  [Key in keyof Struct]: Key extends keyof Places ? Places[Key] | undefined : Struct[Key];
};

/** @internal The pack and the attribute are those of the struct's innermost part. */
export function locate<Struct extends object>(
  packs: readonly Pack[], struct: Struct,
): Located<Struct> {
  const pointers = struct as Record<string, Pointer>;
  const found: Partial<Places> = {};
  let pack, part;
  for (const key of PART_KEYS.filter((each) => each in struct)) {
    pack = packs.find(({ partAt }) => partAt.has(pointers[key]));
    part = found[key] = pack?.partAt.get(pointers[key]);
    if (key === 'origin') found.originPack = pack;
  }
  if ('pack' in struct) found.pack = pack;
  if ('attribute' in struct) found.attribute = pack?.attributeOf(part, pointers.attribute);
  return Object.assign(struct, found) as Located<Struct>;
}

function collectFindings(
  machine: Machine, packs: readonly Pack[],
  task: (array: Pointer, report: Pointer<'tx_pack_finding_fn'>, user: Pointer) => TxStatus,
): PackFinding[] {
  const { library } = machine;
  const read = ({ finding, ...found }: Structs['tx_pack_finding']): PackFinding => {
    const pack = packs[found.pack];
    const part = pack.partAt.get(found.part) as Part;
    const attribute = pack.attributeOf(part, found.attribute);
    const reader = new SourceReader(library, attribute?.value ?? '');
    const fault = reader.finding(library.read('tx_finding', finding));
    return { ...fault, ...found, pack, part, attribute };
  };
  return library.withWords(packs.map((pack) => pointerOf(machine, pack)), (array) =>
    library.collect('tx_pack_finding', read, (...report) =>
      machine.call('', () => task(array, ...report))));
}

/** @internal */
export function check(machine: Machine, packs: readonly Pack[]): PackFinding[] {
  const { c, error } = machine.library;
  return collectFindings(machine, packs, (array, ...report) =>
    c.tx_check(machine.plainEngine, array, packs.length, ...report, error));
}

/** @internal */
export function review(machine: Machine, packs: readonly Pack[], options: ReviewOptions): Review {
  const { off = [], on = [], folders = [], baseline, grouped = true } = options;
  const { library } = machine;
  const { c, error } = library;
  const self = allocated(c.tx_review_new(machine.plainEngine));
  const setEach = (texts: readonly string[], set: (text: Pointer) => TxStatus) =>
    texts.forEach((text) => library.check(library.withName(text, set)));
  try {
    setEach(off, (code) => c.tx_review_set_codes(self, code, false, error));
    setEach(on, (code) => c.tx_review_set_codes(self, code, true, error));
    setEach(folders, (text) => c.tx_review_add_folder(self, text, error));
    if (baseline !== undefined) {
      library.check(library.withBytes(baseline, (bytes, size) =>
        c.tx_review_read_baseline(self, bytes, size, true, error)));
    }
    let summary = 0;
    const findings = collectFindings(machine, packs, (array, ...report) => {
      summary = c.tx_review_run(self, array, packs.length, grouped, ...report, error);
      return Number(summary === 0);
    });
    return { ...library.read('tx_review_summary', summary), findings };
  } finally {
    c.tx_review_free(self);
  }
}
