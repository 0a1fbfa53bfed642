// The ways in which files reach the fight view: the picker, the example, dropping and pasting.

import exampleLog from '../../../../examples/fight.log';
import examplePack from '../../../../examples/pack.xml';
import { byId } from '../../dom.js';
import { _ } from '../../i18n.js';
import { chooseRepositories, droppedFiles } from '../../repositories.js';

/**
 * Whether a file is XML. Dropping the NULs lets this see through UTF-16.
 * @param {File} file
 */
export async function looksLikePack(file) {
  const start = await file.slice(0, 1024).text().catch((cause) => {
    throw new Error(_('It cannot be read. If it is a folder, open the files in it.'), { cause });
  });
  return /^[\s\0\uFFFD]*</.test(start);
}

/**
 * A browser refuses to read a file that has changed since it was chosen, and ACT writes to its log
 * all the time. A copy stays readable. If there is no room for one, the file itself has to do.
 * @param {File} file
 */
export function copyOf(file) {
  return new Response(file.stream()).blob()
    .then((content) => new File([content], file.name), () => file);
}

/**
 * The text of a file that was saved as UTF-8, or as UTF-16 with its mark.
 * @param {File} file
 */
export async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 0xFF: 'utf-16le', 0xFE: 'utf-16be' }[bytes[0]];
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(_('Save it as UTF-8 first.'), { cause });
  }
}

/** @param {(files: File[]) => void} receive */
export function listenForFiles(receive) {
  const picker = byId('file-picker', HTMLInputElement);
  byId('open-files').onclick = () => picker.click();
  picker.onchange = () => {
    receive([...picker.files ?? []]);
    picker.value = '';
  };
  byId('choose-repositories').onclick = () => chooseRepositories(receive);
  byId('load-example').onclick = () =>
    receive([new File([examplePack], 'example.xml'), new File([exampleLog], 'example.log')]);

  // The editor would take a dropped file for text to insert, so these come before it.
  for (const type of /** @type {const} */ (['dragover', 'dragleave', 'drop'])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle('dragging', type === 'dragover');
      if (type === 'drop') droppedFiles(event.dataTransfer).then(receive);
    }, { capture: true });
  }

  let pasteCount = 0;
  addEventListener('paste', (event) => {
    const { clipboardData, target } = event;
    const isTyping = target instanceof Element && target.matches('[type=search], textarea');
    if (byId('fight-view').hidden || isTyping || !clipboardData) return;
    const text = clipboardData.getData('text/plain');
    if (clipboardData.files.length > 0) receive([...clipboardData.files]);
    // The mark says that this is UTF-8, whatever encoding the XML was saved in.
    else if (text !== '') receive([new File(['\uFEFF', text], _('Pasted text %s', ++pasteCount))]);
  });
}
