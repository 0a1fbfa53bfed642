// The faults of packs, found without running them.

import { type Finding, SourceReader } from './inspect.js';
import { allocated, type Visitor } from './library.js';
import type { Machine } from './machine.js';
import type { Pointer, Structs, TxStatus } from './native.js';
import { type Pack, pointerOf } from './pack.js';
import { type Attribute, findPart, type Part } from './part.js';
import type { FileContent } from './types.js';

/** An error, a warning or a note. Its span is in the attribute's value. */
export interface PackFinding
  extends Finding, Omit<Structs['tx_pack_finding'], 'finding' | 'pack' | 'part' | 'attribute'> {
  pack: Pack;
  part: Part;
  /** Undefined if the finding is about the whole part. */
  attribute: Attribute | undefined;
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

function collectFindings(
  machine: Machine, packs: readonly Pack[], task: (packs: Pointer[], report: Visitor) => TxStatus,
): PackFinding[] {
  const { library } = machine;
  const read = (found: Structs['tx_pack_finding']): PackFinding => {
    const { finding, ...place } = found;
    const part = findPart(library, packs, found.part) as Part;
    const attribute = part?.attributeAt(found.attribute);
    const reader = new SourceReader(library, attribute?.value ?? '');
    const fault = reader.finding(library.read('tx_finding', finding));
    return Object.assign(fault, place, { pack: packs[found.pack], part, attribute });
  };
  const pointers = packs.map((pack) => pointerOf(machine, pack));
  return library.collect('tx_pack_finding', read, (report) =>
    machine.call('', () => task(pointers, report)));
}

/** @internal */
export function check(machine: Machine, packs: readonly Pack[]): PackFinding[] {
  return collectFindings(machine, packs, (pointers, report) =>
    machine.library.c.tx_check(machine.plainEngine, pointers, report));
}

/** @internal */
export function review(machine: Machine, packs: readonly Pack[], options: ReviewOptions): Review {
  const { off = [], on = [], folders = [], baseline, grouped = true } = options;
  const { library } = machine;
  const { c } = library;
  const self = allocated(c.tx_review_new(machine.plainEngine));
  try {
    for (const code of off) library.check(c.tx_review_set_codes(self, code, false));
    for (const code of on) library.check(c.tx_review_set_codes(self, code, true));
    for (const text of folders) library.check(c.tx_review_add_folder(self, text));
    if (baseline !== undefined) library.check(c.tx_review_read_baseline(self, baseline, true));
    let summary = 0;
    const findings = collectFindings(machine, packs, (pointers, report) =>
      Number((summary = c.tx_review_run(self, pointers, grouped, report)) === 0));
    return { ...library.read('tx_review_summary', summary), findings };
  } finally {
    c.tx_review_free(self);
  }
}
