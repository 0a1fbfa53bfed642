import { _ } from './i18n.js';

const CONFIRMATION_MS = 1500;

/**
 * Makes an element. Strings among its children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page has no #${id}`);
  return /** @type {T} */ (found);
}

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
}

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {Partial<HTMLButtonElement>} properties
 */
export function button(label, onclick, properties = {}) {
  return element('button', { type: 'button', onclick, ...properties }, label);
}

/**
 * Shows messages at the top of the page, in place of those that were there.
 * @param {string[]} messages
 */
export function showNotice(...messages) {
  byId('notice').replaceChildren(...messages.map((message) => element('p', {}, message)));
}

/**
 * @param {string} text
 * @param {HTMLElement} pressed The button, which confirms it for a moment.
 */
export async function copyText(text, pressed) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    showNotice(_('The browser did not allow copying. Select this text and copy it:'), text);
    return;
  }
  // If the button shrank, the second click of a double click would hit its neighbour.
  pressed.style.minWidth = `${pressed.getBoundingClientRect().width}px`;
  pressed.dataset.label ??= pressed.textContent;
  pressed.textContent = _('Copied');
  setTimeout(() => pressed.replaceChildren(pressed.dataset.label ?? ''), CONFIRMATION_MS);
}

/**
 * @param {Blob} content
 * @param {string} name
 */
export function saveFile(content, name) {
  const link = element('a', { href: URL.createObjectURL(content), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}

/**
 * Makes a long list one stop for the Tab key. Up, Down, Home and End move among its items, which
 * are the elements with a tabindex of -1. The list passes the focus on to the item used last.
 * @param {HTMLElement} list
 */
export function moveWithArrows(list) {
  const items = () => [...list.querySelectorAll('[tabindex="-1"]')]
    .flatMap((item) => (item instanceof HTMLElement && item.checkVisibility() ? [item] : []));
  /** @type {EventTarget | null} */
  let last = null;
  list.tabIndex = 0;
  list.addEventListener('focusin', ({ target }) => {
    if (target !== list) {
      last = target;
      list.tabIndex = -1;
    } else if (list.matches(':focus-visible')) {
      (items().find((item) => item === last) ?? items()[0])?.focus();
    }
  });
  list.addEventListener('focusout', () => {
    list.tabIndex = 0;
  });
  list.addEventListener('keydown', (event) => {
    const all = items();
    const at = all.findIndex((item) => item === event.target);
    const next = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: all.length - 1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    all[next]?.focus();
  });
}
