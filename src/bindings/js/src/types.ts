// The plain data that a host hands to trigex, and gets back.

export type Vector = readonly [x: number, y: number];

/** Variables hold text. A number stands for `String(number)`. */
export type Text = string | number;

/** Values by name. An object lists keys such as '7' first; a Map keeps any order. */
export type Keyed<T> = Readonly<Record<string, T>> | ReadonlyMap<string, T>;

/** A file as text, or its bytes in the encoding that it was saved in. */
export type FileContent = string | ArrayBuffer | ArrayBufferView;

/** The next bytes of a log, cut anywhere. `null` ends the log. */
export type LogChunk = ArrayBuffer | ArrayBufferView | null;

/** Hex digits, as in the log, or the number itself. */
export type EntityId = string | number;

export interface StatusEffect {
  ID: number;
  /** Seconds left. */
  Timer?: number;
  Stack?: number;
}

/** An entity's stored properties, by any of their names: X or PosX, Heading, CurrentHP... */
export interface Entity {
  ID?: EntityId;
  Statuses?: readonly StatusEffect[];
  [property: string]: string | number | boolean | readonly StatusEffect[] | null | undefined;
}

/** What one name holds in each store. */
export interface Stores {
  captures: Text;
  env: Text;
  specials: Text;
  scalars: Text;
  lists: readonly Text[];
  dicts: Keyed<Text>;
  /** A list of rows. */
  tables: readonly (readonly Text[])[];
  'persistent.scalars': Stores['scalars'];
  'persistent.lists': Stores['lists'];
  'persistent.dicts': Stores['dicts'];
  'persistent.tables': Stores['tables'];
}

export type Store = keyof Stores;

/** What reading a name back gives. A dict is a Map, so that its order is kept. */
export type Stored<S extends Store> =
  S extends `${string}lists` ? string[]
    : S extends `${string}dicts` ? Map<string, string>
      : S extends `${string}tables` ? string[][] : string;

export interface Variables {
  scalars?: Keyed<Stores['scalars']>;
  lists?: Keyed<Stores['lists']>;
  dicts?: Keyed<Stores['dicts']>;
  tables?: Keyed<Stores['tables']>;
}

/** The JSON of a state file. */
export interface StateFile extends Variables {
  version?: number;
  names?: Keyed<number | Vector>;
  captures?: Keyed<Text>;
  env?: Keyed<Text>;
  specials?: Keyed<Text>;
  persistent?: Variables;
  /** Here every ID is a string of hex digits, those in `entities` too. */
  me?: string;
  party?: readonly string[];
  entities?: readonly Entity[];
}

/**
 * Answers what the state lacks, at once: a promise is no answer. `undefined` means that there is
 * no such thing. An exception ends the run, and becomes the `cause` of its error.
 */
export interface Host {
  /** Gets a placeholder's whole body: '_since', '_const[Port]', '_wm[A].x'. */
  special?(body: string): Text | null | undefined;
  /** Serves look-ups by ID. */
  entityById?(id: number): Entity | null | undefined;
  /** Serves look-ups by name, party or filter. It is called at most once in a run. */
  entities?(): readonly Entity[];
  /** Serves `tosimpcn` and `totradcn`. */
  convertChinese?(text: string, to: 'simplified' | 'traditional'): string;
}

/** Each is a whole number from 1 to 2^30. */
export interface Limits {
  /** UTF-8 bytes in an expression, also after pasting: 4 MiB. */
  source?: number;
  /** Brackets within brackets, or placeholders likewise: 200. */
  nesting?: number;
  /** Bytes of text that one run makes: 64 MiB. */
  text?: number;
  /** Passes of expansion in one run: 1,000. */
  passes?: number;
  /** Steps of one regex match: 10,000,000. */
  regexSteps?: number;
}

export interface EngineOptions {
  /** Where trigex.wasm is, or its content. By default it is found beside the package's code. */
  wasm?: string | URL | ArrayBuffer | ArrayBufferView | WebAssembly.Module;
  host?: Host;
  limits?: Limits;
  /** The language of messages and help, as a tag such as 'zh-CN'. Other tags give English. */
  language?: string;
  /** An integer that makes `random()` and `randjoin` repeatable. */
  seed?: number;
  /** Expand `${...}` in captures and entity names. Anyone in the chat can then run templates. */
  expandGameText?: boolean;
  /** Paste and parse at every run. The results are the same, only slower. */
  alwaysPaste?: boolean;
}
