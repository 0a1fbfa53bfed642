// Every sentence that the page shows goes through `_`, or stands in an element that has `data-t`.

/**
 * Translations, by their English sentence.
 * @type {Record<string, string | undefined>}
 */
const catalogue = {};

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

/** Translates the text and the labels of the marked elements. */
export function translatePage() {
  for (const marked of document.querySelectorAll('[data-t]')) {
    const text = marked.textContent.replace(/\s+/g, ' ').trim();
    if (text !== '' && marked.childElementCount === 0) marked.textContent = _(text);
    for (const name of TRANSLATED_ATTRIBUTES) {
      const value = marked.getAttribute(name);
      if (value) marked.setAttribute(name, _(value));
    }
  }
}
