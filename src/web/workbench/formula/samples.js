import { _ } from '../../i18n.js';

/**
 * The menu of examples. The page opens with the first.
 * @type {[title: string, scene: Partial<import('./scene.js').Scene>][]}
 */
export const SAMPLES = [
  [_('Am I in the cleave?'), {
    source: 'IsPointInCone(boss, bossHeading, ${v:spread}°, reach, me)',
    variables: [
      { kind: 'scalars', name: 'spread', value: '90' },
      { kind: 'names', name: 'reach', value: '20' },
    ],
  }],
  [_('A line attack, as a trigger writes it'), {
    source: 'IsPointInRay(${_tgt.XY}, ${_tgt.Heading}, ${width} / 2, ${_me.X}, ${_me.Y})',
    variables: [{ kind: 'captures', name: 'width', value: '10' }],
  }],
  [_('Which quadrant am I in?'), { source: 'roundvec(x - 100, y - 100, -4)' }],
  [_('Call out my side of the boss'), {
    mode: 'template',
    source: '${l:sides[${_tgt.LocalDirTo(${_me.XY}, 4)} + 1]}',
    variables: [{ kind: 'lists', name: 'sides', value: _('front, left, rear, right') }],
  }],
  [_('How far is the boss?'), { source: 'd(me, boss)' }],
  [_('Which way is the boss?'), { source: 'θ(me, boss)' }],
  [_('Where does the knockback put me?'), { source: 'knockback(me, boss, 6)' }],
  [_('A trap: the pasted minus sign'), {
    source: '${dx}^2',
    variables: [{ kind: 'captures', name: 'dx', value: '-3' }],
  }],
];
