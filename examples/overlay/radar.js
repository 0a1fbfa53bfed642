/** @typedef {import('./combatants.js').Combatant} Combatant */

const RANGE = 25; // yalms from the player to the rim
const RING_STEP = 10;
const CELLS = 280; // across the grid on which danger is computed
const DANGER = [255, 72, 60, 150];
const COLOURS = { me: '#ffffff', player: '#58b7ff', enemy: '#ffb648' };
const PLAYER = 1;
const BATTLE_NPC = 2;

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  const context = canvas.getContext('2d');
  if (!context) throw new Error('this browser cannot draw on a canvas');
  return context;
}

/** A map with the player in the middle and north up. */
export class Radar {
  #context;
  #dangerLayer;
  #points = { x: new Float64Array(CELLS * CELLS), y: new Float64Array(CELLS * CELLS) };

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#context = contextOf(canvas);
    this.#dangerLayer =
      contextOf(Object.assign(document.createElement('canvas'), { width: CELLS, height: CELLS }));
  }

  /**
   * @param {Combatant | undefined} me
   * @param {Combatant[]} combatants
   * @param {((points: { x: Float64Array, y: Float64Array }) => Float64Array | undefined)[]} areas
   */
  draw(me, combatants, areas) {
    const context = this.#context;
    const scale = context.canvas.width / (2 * RANGE);
    context.save();
    context.setTransform(scale, 0, 0, scale, scale * RANGE, scale * RANGE); // now in yalms
    context.clearRect(-RANGE, -RANGE, 2 * RANGE, 2 * RANGE);
    this.#circle(RANGE);
    context.clip();
    context.fillStyle = 'rgb(14 18 28 / 75%)';
    context.fill();
    if (me && areas.length > 0) {
      const points = this.#pointsAround(me);
      this.#drawDanger(areas.map((area) => area(points)));
    }
    this.#drawRings();
    if (me) {
      const others = combatants.filter((other) =>
        other !== me && (other.Type === PLAYER || other.Type === BATTLE_NPC));
      for (const combatant of [...others, me]) this.#drawCombatant(combatant, me);
    }
    context.restore();
  }

  /** @param {number} radius */
  #circle(radius) {
    this.#context.beginPath();
    this.#context.arc(0, 0, radius, 0, 2 * Math.PI);
  }

  /** @param {Combatant} centre */
  #pointsAround({ PosX = 0, PosY = 0 }) {
    const { x, y } = this.#points;
    const offset = (/** @type {number} */ cell) => RANGE * ((2 * cell + 1) / CELLS - 1);
    for (let i = 0; i < x.length; i++) {
      x[i] = PosX + offset(i % CELLS);
      y[i] = PosY + offset(Math.floor(i / CELLS));
    }
    return this.#points;
  }

  /** @param {(Float64Array | undefined)[]} areas */
  #drawDanger(areas) {
    const image = new ImageData(CELLS, CELLS);
    for (const area of areas) {
      // Where the formula failed there is NaN, which is not true.
      area?.forEach((isDanger, i) => isDanger && image.data.set(DANGER, 4 * i));
    }
    this.#dangerLayer.putImageData(image, 0, 0);
    this.#context.drawImage(this.#dangerLayer.canvas, -RANGE, -RANGE, 2 * RANGE, 2 * RANGE);
  }

  #drawRings() {
    const context = this.#context;
    context.lineWidth = 0.15;
    context.strokeStyle = 'rgb(255 255 255 / 22%)';
    for (let radius = RING_STEP; radius < RANGE; radius += RING_STEP) {
      this.#circle(radius);
      context.stroke();
    }
    context.save();
    context.scale(0.1, 0.1); // browsers enlarge a font that is only a few units high
    context.fillStyle = '#d5dcea';
    context.font = '600 24px "Segoe UI", system-ui, sans-serif';
    context.textAlign = 'center';
    context.textBaseline = 'middle';
    const rim = 10 * RANGE - 23;
    [...'NESW'].forEach((letter, i) =>
      context.fillText(letter, rim * Math.sin(i * Math.PI / 2), -rim * Math.cos(i * Math.PI / 2)));
    context.restore();
  }

  /**
   * @param {Combatant} combatant
   * @param {Combatant} me
   */
  #drawCombatant(combatant, me) {
    const context = this.#context;
    const { PosX = 0, PosY = 0, Heading = 0, Type } = combatant;
    const kind = combatant === me ? 'me' : Type === PLAYER ? 'player' : 'enemy';
    const size = kind === 'enemy' ? 1.4 : 0.9;
    context.save();
    context.translate(PosX - (me.PosX ?? 0), PosY - (me.PosY ?? 0));
    context.rotate(-Heading); // heading 0 faces south, and grows counterclockwise
    context.beginPath();
    context.arc(0, 0, size, 0.8 * Math.PI, 0.2 * Math.PI);
    context.lineTo(0, 1.8 * size);
    context.closePath();
    context.fillStyle = COLOURS[kind];
    context.strokeStyle = '#0e121c';
    context.lineWidth = 0.2;
    context.fill();
    context.stroke();
    context.restore();
  }
}
