// The pieces of the page that both views use.

import { byId, element } from '../dom.js';
import { _ } from '../i18n.js';

/**
 * A message, with lines of detail of which empty ones are left out.
 * @typedef {Partial<import('trigex').Span> & {
 *   kind: 'error' | 'warning' | 'note', text: string, details?: string[] }} Remark
 */

const CONFIRMATION_MS = 1500;

/**
 * Shows one of some tabs. Each has the button `show-NAME`, and an element for each suffix.
 * @param {string[]} names
 * @param {string} shown
 * @param {string[]} suffixes
 */
export function showTab(names, shown, suffixes) {
  for (const name of names) {
    for (const suffix of suffixes) byId(name + suffix).hidden = name !== shown;
    byId(`show-${name}`).ariaPressed = String(name === shown);
  }
}

/** @param {'formula' | 'fight'} view */
export function showView(view) {
  showTab(['formula', 'fight'], view, ['-view']);
}

/** @param {'formula' | 'fight'} view It is noted in the history, for Back and a reload. */
export function chooseView(view) {
  history.replaceState({ ...history.state, view }, '');
  showView(view);
}

/** @param {Remark} remark */
export function remarkItem({ kind, text, details = [] }) {
  const lines = details.filter(Boolean).map((detail) => element('span', {}, detail));
  return element('li', { className: kind }, text, ...lines);
}

/** @param {string[][]} rows */
export function tableRows(rows) {
  return rows.map((cells) => element('tr', {}, ...cells.map((cell) => element('td', {}, cell))));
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
