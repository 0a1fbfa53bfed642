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
