// The user's choices that outlast a visit. A browser that blocks cookies throws at the mere mention
// of its storage, and then they do not.

/** @param {string} name */
export function readSetting(name) {
  try {
    return localStorage.getItem(`trigex-${name}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} value
 * @returns {boolean} Whether it was kept.
 */
export function writeSetting(name, value) {
  try {
    localStorage.setItem(`trigex-${name}`, value);
    return true;
  } catch {
    return false;
  }
}
