// Stands in for the little of a browser that the page's state and layout use. A test imports it before any page module.

const listeners = new Map();

const storage = () => {
  const values = new Map();
  return { getItem: (key) => values.get(key) ?? null, setItem: (key, value) => values.set(key, value), removeItem: (key) => values.delete(key) };
};

const goTo = (_state, _title, address) => {
  globalThis.location = new URL(address, 'http://127.0.0.1/');
};

Object.assign(globalThis, {
  window: globalThis,
  localStorage: storage(),
  sessionStorage: storage(),
  location: new URL('http://127.0.0.1/'),
  history: { pushState: goTo, replaceState: goTo },
  document: { getElementById: () => null },
  addEventListener: (type, listener) => listeners.set(type, [...(listeners.get(type) ?? []), listener]),
  getComputedStyle: () => ({ fontFamily: 'sans-serif' }),
  OffscreenCanvas: class {
    getContext = () => ({ measureText: (text) => ({ width: 7 * text.length }) });
  },
});

// Node has this from version 21.
Map.groupBy ??= (items, keyOf) => {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
};

export function dispatch(type, event) {
  for (const listener of listeners.get(type) ?? []) listener(event);
}

/** Gives a function that returns the same whole numbers, each below its argument, for the same seed. */
export function seeded(seed) {
  let state = seed;
  return (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
}
