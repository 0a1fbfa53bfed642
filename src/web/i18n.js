// Every sentence that the page shows goes through `_`, or stands in an element that has `data-t`.

import chinese from 'zh-CN.js';

import { readSetting, writeSetting } from './settings.js';

/** `?lang=` in the address wins over the switch, and that over the browser's language. */
function wantedLanguage() {
  // A Worker sees neither of the first two, so the page puts the language at the end of its name.
  if (typeof document === 'undefined') return self.name.split(' ')[1];
  return new URLSearchParams(location.search).get('lang') ?? readSetting('language')
    ?? navigator.language;
}

export const language = /^zh/i.test(wantedLanguage()) ? 'zh-CN' : 'en';

/** The properties of a switch, which is written in the language that it leads to. */
export const OTHER_LANGUAGE = language === 'en'
  ? { lang: 'zh-CN', textContent: '中文' }
  : { lang: 'en', textContent: 'English' };

/**
 * Translations, by their English sentence.
 * @type {Record<string, string | undefined>}
 */
const catalogue = language === 'en' ? {} : chinese;

const TRANSLATED_ATTRIBUTES = ['aria-label', 'placeholder', 'title'];

/**
 * Translates a sentence and fills its holes: each `%s` takes the next value, `%2$s` the second.
 * @param {string} sentence
 * @param {(string | number)[]} values
 */
export function _(sentence, ...values) {
  let next = 0;
  return (catalogue[sentence] ?? sentence).replace(/%(?:(\d)\$)?s/g, (_hole, position) =>
    String(values[position ? position - 1 : next++]));
}

/** Loads the page again, in the other language. */
export function switchLanguage() {
  const query = new URLSearchParams(location.search);
  if (writeSetting('language', OTHER_LANGUAGE.lang) && !query.has('lang')) {
    location.reload();
  } else {
    query.set('lang', OTHER_LANGUAGE.lang);
    location.search = query.toString();
  }
}

/** Translates the text and the labels of the marked elements. */
export function translatePage() {
  document.documentElement.lang = language;
  for (const marked of document.querySelectorAll('[data-t]')) {
    const text = marked.textContent.replace(/\s+/g, ' ').trim();
    if (text !== '' && marked.childElementCount === 0) marked.textContent = _(text);
    for (const name of TRANSLATED_ATTRIBUTES) {
      const value = marked.getAttribute(name);
      if (value) marked.setAttribute(name, _(value));
    }
  }
}
