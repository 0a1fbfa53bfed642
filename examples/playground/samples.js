import referenceState from '../../tests/cases/reference-state.json';
import { KINDS } from './scene.js';

/**
 * The menu of examples. The page opens with the first.
 * @type {Record<string, Partial<import('./scene.js').Scene>>}
 */
export const SAMPLES = {
  'Am I in the cleave?': {
    source: 'IsPointInCone(boss, bossHeading, ${v:spread}°, reach, me)',
    variables: [
      { kind: 'scalars', name: 'spread', value: '90' },
      { kind: 'names', name: 'reach', value: '20' },
    ],
  },
  'A line attack, as a trigger writes it': {
    source: 'IsPointInRay(${_tgt.XY}, ${_tgt.Heading}, ${width} / 2, ${_me.X}, ${_me.Y})',
    variables: [{ kind: 'captures', name: 'width', value: '10' }],
  },
  'Which quadrant am I in?': { source: 'roundvec(x - 100, y - 100, -4)' },
  'Call out my side of the boss': {
    mode: 'template',
    source: '${l:sides[${_tgt.LocalDirTo(${_me.XY}, 4)} + 1]}',
    variables: [{ kind: 'lists', name: 'sides', value: 'front, left, rear, right' }],
  },
  'How far is the boss?': { source: 'd(me, boss)' },
  'Which way is the boss?': { source: 'θ(me, boss)' },
  'Where does the knockback put me?': { source: 'knockback(me, boss, 6)' },
  'A trap: the pasted minus sign': {
    source: '${dx}^2',
    variables: [{ kind: 'captures', name: 'dx', value: '-3' }],
  },
};

/**
 * The scene with a builtin's example in it, and the variables that the example was written for.
 * @param {import('trigex').Engine} engine
 * @param {import('./scene.js').Scene} scene
 * @param {import('trigex').Topic} topic
 * @returns {import('./scene.js').Scene}
 */
export function withExample(engine, scene, { kind: topicKind, example }) {
  const mode = topicKind === 'function' || topicKind === 'constant' ? 'formula' : 'template';
  let { variables } = scene;
  for (const { from: kind, name = '' } of engine[mode](example).reads()) {
    const store = kind.split('.')
      .reduce((part, key) => Reflect.get(part, key) ?? {}, referenceState);
    if (kind === 'entities' || !Object.hasOwn(store, name)) continue;
    const others = variables.filter((other) => other.kind !== kind || other.name !== name);
    variables = [...others, { kind, name, value: KINDS[kind].write(Reflect.get(store, name)) }];
  }
  return { ...scene, mode, source: example, variables };
}
