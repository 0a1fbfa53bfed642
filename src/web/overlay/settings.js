// The panel in which a player adds and removes packs.

import { button, byId, element } from '../dom.js';
import { _, OTHER_LANGUAGE, switchLanguage } from '../i18n.js';
import { PackStore } from '../pack-store.js';
import { chooseRepositories, droppedFiles, isCacheName, listenToPicker } from '../repositories.js';
import { readSetting, writeSetting } from '../settings.js';
import { clearFault, describe, reportFault } from './faults.js';

/** @import { PackFinding } from 'trigex' */
/** @import { Session } from './session.js' */

const MOST_FINDINGS = 50;
/** @type {PackStore<{ name: string, bytes: ArrayBuffer }>} */
const stored = new PackStore('trigex-overlay');

/**
 * A checkbox that keeps its state across reloads.
 * @param {string} id
 * @param {(isOn: boolean) => void} [apply]
 */
function preference(id, apply) {
  const box = byId(id, HTMLInputElement);
  const key = `overlay-${id}`;
  box.checked = readSetting(key) !== 'false';
  apply?.(box.checked);
  box.onchange = () => {
    apply?.(box.checked);
    writeSetting(key, String(box.checked));
  };
  return box;
}

/** @param {PackFinding[]} errors */
function listErrors(errors) {
  const items = errors.slice(0, MOST_FINDINGS).map(({ line, trigger, folder, text, detail }) =>
    element('li', { className: 'finding' },
      `${_('%s, line %s', trigger || folder, line)}: ${text}${detail && `; ${detail}`}`));
  const summary = element('summary', { className: 'finding' }, _('Errors: %s', errors.length));
  return element('details', {}, summary, element('ul', {}, ...items));
}

export class Settings {
  /** @type {Map<string, ArrayBuffer>} The packs, by the names of their files. */
  files = new Map();
  speaks = preference('speaks');
  hasRadar =
    preference('has-radar', (isOn) => document.body.classList.toggle('without-radar', !isOn));
  #session;
  /** @type {Session['packs'] | undefined} Those that the panel lists. */
  #listed;
  /** @type {string[]} What went wrong at the last change. */
  #problems = [];

  /** @param {Session} session */
  constructor(session) {
    const panel = byId('settings');
    this.#session = session;
    byId('open').onclick = () => (panel.hidden = false);
    byId('close').onclick = () => (panel.hidden = true);
    Object.assign(byId('language'), OTHER_LANGUAGE, { onclick: switchLanguage });
    listenToPicker(byId('add'), (files) => this.#add(files));
    document.ondragover = (event) => event.preventDefault();
    document.ondrop = async (event) => {
      event.preventDefault();
      panel.hidden = false;
      if (event.dataTransfer) this.#add(await droppedFiles(event.dataTransfer));
    };
    // OverlayPlugin sends this when the page has loaded, and when the player locks or unlocks it.
    document.addEventListener('onOverlayStateUpdate', (event) => {
      const { isLocked } = /** @type {CustomEvent} */ (event).detail;
      document.body.classList.toggle('locked', isLocked);
      document.body.classList.toggle('unlocked', !isLocked);
      panel.hidden ||= isLocked;
    });
  }

  /** Starts with the packs of last time. */
  async load() {
    await this.#change([], async () => {
      for (const { name, bytes } of await stored.all()) this.files.set(name, bytes);
    });
  }

  /**
   * A file that is no pack changes nothing, not even a pack of the same name.
   * @param {File[]} files
   */
  async #add(files) {
    const added = new Map();
    const problems = files.length > 0 ? [] : [_('No pack was found there.')];
    for (const file of files) {
      try {
        const bytes = await file.arrayBuffer();
        this.#session.engine.pack(bytes).dispose();
        added.set(file.name, bytes);
        this.files.set(file.name, bytes);
      } catch (error) {
        problems.push(_('%s was not added: %s', file.name, describe(error)));
      }
    }
    const store = () => Promise.all([...added].map(([name, bytes]) => stored.put({ name, bytes })));
    if (added.size > 0) await this.#change(problems, store);
    else this.#report(problems);
  }

  /** @param {string} name With the last configuration file go the files of the repositories. */
  async #remove(name) {
    const configurations = [...this.#session.packs].filter(([, pack]) => pack.repositories.length);
    const isLast = configurations.length === 1 && configurations[0][0] === name;
    const names = [name, ...isLast ? [...this.files.keys()].filter(isCacheName) : []];
    names.forEach((each) => this.files.delete(each));
    await this.#change([], () => Promise.all(names.map((each) => stored.forget(each))));
  }

  /**
   * @param {string[]} problems
   * @param {() => Promise<unknown>} useStorage
   */
  async #change(problems, useStorage) {
    await useStorage().catch((error) =>
      problems.push(_('This browser does not keep the packs: %s', describe(error))));
    this.#session.setPacks(this.files);
    const missing = this.#session.repositories.filter(({ file }) => !this.files.has(file));
    if (missing.length > 0) {
      problems.push(_('Missing repositories: %s', missing.map(({ name }) => name).join(', ')));
    }
    this.#report(problems);
  }

  /** @param {string[]} problems */
  #report(problems) {
    this.#problems.forEach(clearFault);
    this.#problems = problems;
    problems.forEach((problem) => reportFault(problem, problem));
  }

  /** Checking large packs takes a moment, so that waits until the panel is open. */
  show() {
    const session = this.#session;
    if (byId('settings').hidden) return;
    if (this.#listed !== session.packs) this.#listPacks(session);
    const skipped = [...session.skipped].map(([kind, count]) => `${kind} ×${count}`).join(', ');
    byId('skipped').textContent = skipped && _('Not carried out: %s', skipped);
  }

  /** @param {Session} session */
  #listPacks(session) {
    this.#listed = session.packs;
    const findings = session.engine.check(...session.packs.values());
    const hasRepositories = session.repositories.length > 0;
    // A file that could not be read is listed too, so that it can be removed.
    const own = [...this.files.keys()].filter((name) => !(hasRepositories && isCacheName(name)));
    const items = own.sort().flatMap((name) => [
      this.#listPack(name, findings, button(_('Remove'), () => this.#remove(name))),
      ...this.#listRepositories(session.packs.get(name)?.repositories ?? [], findings),
    ]);
    const invitation = element('li', {}, element('p', {},
      _('Add the XML files that Triggernometry exports, or its configuration file.'),
      element('small', {}, _('Their speech, text and drawings are carried out, and nothing else.'))));
    byId('packs').replaceChildren(...items.length > 0 ? items : [invitation]);
  }

  /**
   * @param {string} file
   * @param {PackFinding[]} findings
   * @param {Node | string} control
   */
  #listPack(file, findings, control = '') {
    const pack = this.#session.packs.get(file);
    const triggers = pack?.parts.filter(({ kind }) => kind === 'trigger') ?? [];
    const errors = findings.filter((found) => found.pack === pack && found.kind === 'error');
    const detail = this.files.has(file) ? element('small', {}, _('Triggers: %s', triggers.length))
      : element('small', { className: 'finding' }, _('Missing: %s', file));
    return element('li', {}, element('p', {}, this.#session.titleOf(file), detail), control,
      errors.length > 0 ? listErrors(errors) : '');
  }

  /**
   * @param {Session['repositories']} repositories
   * @param {PackFinding[]} findings
   */
  #listRepositories(repositories, findings) {
    if (repositories.length === 0) return [];
    const where = _('Its repositories are in the folder TriggernometryRepoBackups beside it.');
    const choose = button(_('Choose the folder…'),
      () => chooseRepositories((files) => this.#add(files)), { id: 'choose-folder' });
    const items = [element('li', {}, element('small', {}, where), choose),
      ...repositories.map(({ file }) => this.#listPack(file, findings))];
    items.forEach((item) => item.classList.add('repository'));
    return items;
  }
}
