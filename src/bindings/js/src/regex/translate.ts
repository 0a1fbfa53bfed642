import { N_, TrigexError } from '../error.js';
import { toSource } from './charset.js';
import type { Backreference, Capture, Node } from './tree.js';

/** One group as .NET sees it. A name that is used twice is still one group. */
export interface Group {
  number: number;
  /** An unnamed group's is its number. */
  name: string;
  /** The RegExp's groups that stand for it, in the order in which they close. */
  indices: number[];
}

/** .NET numbers the unnamed groups first, and then each name where it first appears. */
function numberGroups(captures: Capture[]): Map<Capture, Group> {
  const byName = new Map<string, Group>();
  const add = (name: string, number: number) => {
    const group = byName.get(name) ?? { number, name, indices: [] };
    byName.set(name, group);
    return group;
  };
  const groups = new Map<Capture, Group>();
  let next = 1;
  for (const capture of captures) {
    const name = capture.name ?? String(next++);
    if (/^\d/.test(name)) groups.set(capture, add(name, Number(name)));
  }
  for (const capture of captures) {
    if (capture.name === undefined || groups.has(capture)) continue;
    while (byName.has(String(next))) next++;
    groups.set(capture, byName.get(capture.name) ?? add(capture.name, next++));
  }
  return groups;
}

class Writer {
  readonly #groups: Map<Capture, Group>;
  #lastIndex = 0;

  constructor(groups: Map<Capture, Group>) {
    this.#groups = groups;
  }

  /** Within a look-behind, a RegExp matches from right to left. */
  write(node: Node, isBackward: boolean): string {
    switch (node.kind) {
      case 'set':
        return toSource(node.set);
      case 'anchor':
        return node.source;
      case 'sequence':
        return node.items.map((item) => this.write(item, isBackward)).join('');
      case 'choice':
        return `(?:${node.options.map((option) => this.write(option, isBackward)).join('|')})`;
      case 'repeat': {
        const counts = `{${node.min},${node.max === Infinity ? '' : node.max}}`;
        return `(?:${this.write(node.body, isBackward)})${counts}${node.isLazy ? '?' : ''}`;
      }
      case 'look': {
        const opening = `(?${node.isBehind ? '<' : ''}${node.isNegated ? '!' : '='}`;
        return `${opening}${this.write(node.body, node.isBehind)})`;
      }
      case 'atomic': {
        // A look-around never gives back what it matched, and the backreference then consumes it.
        const reference = `(?:\\${++this.#lastIndex})`;
        const body = this.write(node.body, isBackward);
        return isBackward ? `${reference}(?<=(${body}))` : `(?=(${body}))${reference}`;
      }
      case 'capture': {
        const index = ++this.#lastIndex;
        const body = this.write(node.body, isBackward);
        this.#groups.get(node)?.indices.push(index);
        return `(${body})`;
      }
      case 'backreference':
        return this.#writeBackreference(node);
    }
  }

  #writeBackreference({ name, start }: Backreference): string {
    const uses = [...this.#groups.values()]
      .filter((group) => group.name === name || String(group.number) === name);
    if (uses.length === 0) {
      throw new TrigexError('regex', N_("there is no group '%s'", name), { start });
    }
    if (uses.length > 1 || uses[0].indices.length === 0) {
      const message = N_("a backreference must follow the only group named '%s'", name);
      throw new TrigexError('unsupported', message, { start });
    }
    return `(?:\\${uses[0].indices[0]})`;
  }
}

/** The RegExp that matches as the .NET pattern does, and its groups in .NET's order. */
export function translate(root: Node, captures: Capture[]): { regExp: RegExp; groups: Group[] } {
  const groups = numberGroups(captures);
  const source = new Writer(groups).write(root, false);
  const whole = { number: 0, name: '0', indices: [0] };
  try {
    return {
      regExp: new RegExp(source),
      groups: [whole, ...new Set(groups.values())].sort((a, b) => a.number - b.number),
    };
  } catch (cause) {
    throw new TrigexError('unsupported', N_('the pattern is too large for a RegExp'), { cause });
  }
}
