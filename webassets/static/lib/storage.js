const PREFIX = 'cwviz.';

/**
 * Web storage that forgets instead of throwing where the browser forbids it.
 * @param {'localStorage' | 'sessionStorage'} area
 */
function storage(area) {
  return {
    /** @param {string} key */
    get(key) {
      try {
        return window[area].getItem(PREFIX + key) ?? '';
      } catch {
        return '';
      }
    },
    /** @param {string} key @param {string} value Empty removes the key. */
    set(key, value) {
      try {
        if (value) window[area].setItem(PREFIX + key, value);
        else window[area].removeItem(PREFIX + key);
      } catch {
        // The value then lasts as long as the page.
      }
    },
  };
}

/** Calls a listener when another tab changes a value in the browser's storage. @param {(key: string, value: string) => void} listener */
export function onStored(listener) {
  addEventListener('storage', ({ key, newValue }) => key?.startsWith(PREFIX) && listener(key.slice(PREFIX.length), newValue ?? ''));
}

export const browserStorage = storage('localStorage');
export const tabStorage = storage('sessionStorage');
