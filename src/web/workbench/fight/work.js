// The fight view's Worker, and the bar that shows and cancels what it is doing.

import { byId } from '../../dom.js';
import { Background, Cancelled } from '../background.js';

/** @type {Background<import('./session.js').Session>} */
export const worker =
  new Background('session', (fraction) => byId('progress').setAttribute('value', `${fraction}`));

let latestTask = 0;

export function isWorking() {
  return !byId('working').hidden;
}

/**
 * Makes a long call with a progress bar, in place of any that is running.
 * @template T
 * @param {string} label
 * @param {() => Promise<T>} call
 */
export async function work(label, call) {
  const task = ++latestTask;
  byId('task').textContent = label;
  byId('progress').removeAttribute('value');
  byId('working').hidden = false;
  byId('cancelled').hidden = true;
  try {
    await worker.interrupt();
    if (task !== latestTask) throw new Cancelled();
    return await call();
  } finally {
    if (task === latestTask) byId('working').hidden = true;
  }
}

/**
 * Lets the Cancel button end a wait for something that is not the Worker's doing.
 * @template T
 * @param {Promise<T>} promise
 * @returns {Promise<T>}
 */
export function unlessCancelled(promise) {
  return new Promise((resolve, reject) => {
    byId('cancel').addEventListener('click', () => reject(new Cancelled()), { once: true });
    promise.then(resolve, reject);
  });
}

byId('cancel').onclick = () => {
  worker.interrupt();
  byId('open-files').focus();
  byId('cancelled').hidden = false;
};
