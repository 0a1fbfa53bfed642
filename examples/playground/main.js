// The page's entry: the theme, the two views and the way from one to the other.

import { Cancelled } from './background.js';
import { byId, showNotice } from './dom.js';
import { FightView } from './fight/view.js';
import { FormulaView } from './formula/view.js';
import { _, translatePage } from './i18n.js';

const THEME_KEY = 'trigex-theme';

/** @param {'formula' | 'fight'} shown */
function showView(shown) {
  for (const view of ['formula', 'fight']) {
    byId(`${view}-view`).hidden = view !== shown;
    byId(`show-${view}`).ariaPressed = String(view === shown);
  }
}

/**
 * Follows the system until the user chooses.
 * @param {() => void} redraw
 */
function addThemeSwitch(redraw) {
  const { dataset } = document.documentElement;
  const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
  const setTheme = (/** @type {string | null} */ chosen) => {
    dataset.theme = chosen ?? (systemIsDark.matches ? 'dark' : 'light');
    redraw();
  };
  byId('theme').onclick = () => {
    setTheme(dataset.theme === 'dark' ? 'light' : 'dark');
    storage()?.setItem(THEME_KEY, dataset.theme ?? '');
  };
  systemIsDark.onchange = () => setTheme(storage()?.getItem(THEME_KEY) ?? null);
  setTheme(storage()?.getItem(THEME_KEY) ?? null);
}

/** A browser that blocks cookies throws at the mere mention of its storage. */
function storage() {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

addEventListener('unhandledrejection', (event) => {
  if (event.reason instanceof Cancelled) event.preventDefault();
  else showNotice(_('That did not work. %s', event.reason?.message));
});

translatePage();
const formula = new FormulaView();
const fight = new FightView(formula, showView);
addThemeSwitch(() => [formula, fight].forEach((view) => view.redraw()));
byId('show-formula').onclick = () => showView('formula');
byId('show-fight').onclick = () => showView('fight');
addEventListener('hashchange', () => {
  showView('formula');
  formula.openLink();
});
formula.openLink();
