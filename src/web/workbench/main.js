// The page's entry: the theme, the two views and the way from one to the other.

import { byId } from '../dom.js';
import { _, OTHER_LANGUAGE, switchLanguage, translatePage } from '../i18n.js';
import { readSetting, writeSetting } from '../settings.js';
import { FightView } from './fight/view.js';
import { findFragment } from './formula/link.js';
import { FormulaView } from './formula/view.js';
import { chooseView, showNotice, showView } from './widgets.js';

/** A link holds an expression. Without one, the page waits for files. */
function followAddress() {
  const { view, scene } = history.state ?? {};
  showView(view ?? (location.hash === '' && !scene ? 'fight' : 'formula'));
  formula.openLink();
}

/**
 * Opens a link that is pasted anywhere on the page, before an editor takes it for text.
 * @param {ClipboardEvent} event
 */
async function openPastedLink(event) {
  const fragment = findFragment(event.clipboardData?.getData('text/plain') ?? '');
  if (!fragment) return;
  event.preventDefault();
  event.stopPropagation();
  chooseView(byId('fight-view').hidden ? 'formula' : 'fight');
  await formula.saveLink();
  history.pushState(null, '', fragment);
  followAddress();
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
    writeSetting('theme', dataset.theme ?? '');
  };
  systemIsDark.onchange = () => setTheme(readSetting('theme'));
  setTheme(readSetting('theme'));
}

/** The page is loaded anew. The address keeps the formula, but nothing keeps the files. */
async function changeLanguage() {
  const question = _('Changing the language closes the files. Go on?');
  if (byId('files').hasChildNodes() && !confirm(question)) return;
  await formula.saveLink();
  switchLanguage();
}

addEventListener('unhandledrejection', ({ reason }) =>
  showNotice(_('That did not work. %s', reason?.message)));

translatePage();
const formula = new FormulaView();
const fight = new FightView(formula);
addThemeSwitch(() => [formula, fight.replay].forEach((view) => view.redraw()));
byId('show-formula').onclick = () => chooseView('formula');
byId('show-fight').onclick = () => chooseView('fight');
Object.assign(byId('language'), OTHER_LANGUAGE, { onclick: changeLanguage });
addEventListener('popstate', followAddress);
addEventListener('paste', openPastedLink, { capture: true });
followAddress();
