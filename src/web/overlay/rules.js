// The overlay's rules. Edit them and reload the page; nothing has to be built.
//
//   regex      a .NET regex, searched in each network log line; its groups are the captures
//   condition  a formula; the rule fires unless it gives 0
//   callout    a template
//   danger     a formula of x and y, true in the area to paint red
//   seconds    a formula: how long the call-out and the area stay (5 if left out)
//
// The ability IDs here are made up. Put in those of your fight.

/** @param {string} abilityId */
function castOf(abilityId) {
  return String.raw`^20\|[^|]*\|(?<source>4[0-9A-F]{7})\|(?<caster>[^|]*)\|${abilityId}\|`
    + String.raw`(?<ability>[^|]*)\|(?<target>[^|]*)\|[^|]*\|(?<castTime>[^|]*)\|`;
}

// Some logs write a decimal comma.
const CAST_TIME = '${f:replace(",", "."):${castTime}}';

/** @type {import('./rulebook.js').Rule[]} */
const rules = [
  {
    name: 'Cleave',
    regex: castOf('7A01'),
    callout: '${ability}: get behind ${caster}',
    danger: 'IsPointInCone(${_entity[${source}].XY}, ${_entity[${source}].Heading}, 120°, 40, x, y)',
    seconds: CAST_TIME,
  },
  {
    name: 'Point-blank circle',
    regex: castOf('7A02'),
    condition: 'd(${_entity[${source}].XY}, ${_me.XY}) < 15',
    callout: 'Out! Run ${f:pick(${_me.DirFrom(${_entity[${source}].XY}, 8)}):'
      + ' north, northwest, west, southwest, south, southeast, east, northeast}',
    danger: 'IsPointInCircle(${_entity[${source}].XY}, 10, x, y)',
    seconds: CAST_TIME,
  },
  // Two rules, because a name that was pasted inside ${if:} would end at its colon.
  {
    name: 'Spread, on you',
    regex: castOf('7A03'),
    condition: '0x${target} = 0x${_me.ID}',
    callout: 'Spread',
    danger: 'IsPointInCircle(${_me.XY}, 6, x, y)',
    seconds: CAST_TIME,
  },
  {
    name: 'Spread, on another',
    regex: castOf('7A03'),
    condition: '0x${target} != 0x${_me.ID}',
    callout: 'Avoid ${_entity[${target}].Name}',
    danger: 'IsPointInCircle(${_entity[${target}].XY}, 6, x, y)',
    seconds: CAST_TIME,
  },
  {
    // To try the overlay anywhere, type "/echo trigex hello" in the game.
    name: 'Echo',
    regex: String.raw`^00\|[^|]*\|0038\|[^|]*\|trigex (?<message>[^|]*)\|`,
    callout: '${message}',
    danger: 'IsPointInDonut(${_me.XY}, 5, 12, x, y)',
  },
];

Object.assign(window, { trigexRules: rules });
