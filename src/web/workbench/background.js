// The page's side of a Worker. The library runs only there, so nothing that it is given can freeze
// the page, and whatever it is doing can be stopped.

import { byId } from '../dom.js';
import { language } from '../i18n.js';

/** What a call rejects with when its Worker is stopped. */
export class Cancelled extends Error {}

/**
 * A handler for a call's failure. If the call was cancelled, nothing that was to follow it runs.
 * Letting that rejection go unhandled would do the same, but Firefox logs it as an error.
 * @param {unknown} error
 * @returns {Promise<never>}
 */
export function haltIfCancelled(error) {
  return error instanceof Cancelled ? new Promise(() => {}) : Promise.reject(error);
}

/** How long a call that is interrupted may take to notice. */
const GRACE_MS = 1500;

/** @type {string | undefined} */
let scriptUrl;

/**
 * Calls the methods of one of the services in worker.js.
 * @template {Record<keyof Service, (...args: any[]) => unknown>} Service
 */
export class Background {
  #service;
  #onProgress;
  /** @type {Worker | undefined} */
  #worker;
  /** @type {{ resolve: (value: any) => void, reject: (error: Error) => void }[]} Oldest first. */
  #calls = [];

  /**
   * @param {'evaluator' | 'session'} service
   * @param {(fraction: number) => void} [onProgress] Told how much of a long call is done.
   */
  constructor(service, onProgress) {
    this.#service = service;
    this.#onProgress = onProgress;
  }

  /**
   * Calls are answered in the order in which they were made.
   * @template {keyof Service} Method
   * @param {Method} method
   * @param {Parameters<Service[Method]>} args
   * @returns {Promise<Awaited<ReturnType<Service[Method]>>>}
   */
  call(method, ...args) {
    (this.#worker ??= this.#start()).postMessage({ method, args });
    return new Promise((resolve, reject) => this.#calls.push({ resolve, reject }));
  }

  /** Ends the calls under way. If they stop in time, the Worker keeps what it holds. */
  async interrupt() {
    const last = this.#calls.at(-1);
    if (!last) return;
    for (const { reject } of this.#calls) reject(new Cancelled());
    this.#worker?.postMessage({ method: 'interrupt' });
    const timer = setTimeout(() => this.cancel(), GRACE_MS);
    await new Promise((resume) => Object.assign(last, { resolve: resume, reject: resume }));
    clearTimeout(timer);
  }

  /**
   * Stops the Worker, with all that it holds. The next call starts another.
   * @param {Error} reason
   */
  cancel(reason = new Cancelled()) {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#calls.splice(0)) reject(reason);
  }

  #start() {
    // A page that was opened from disk may not load a script file into a Worker.
    scriptUrl ??= URL.createObjectURL(new Blob([byId('worker').textContent]));
    const worker = new Worker(scriptUrl, { name: `${this.#service} ${language}` });
    worker.onerror = ({ message }) => this.cancel(new Error(message));
    worker.onmessage = ({ data }) => {
      if ('progress' in data) this.#onProgress?.(data.progress);
      else if ('error' in data) this.#calls.shift()?.reject(new Error(data.error));
      else this.#calls.shift()?.resolve(data.value);
    };
    return worker;
  }
}
