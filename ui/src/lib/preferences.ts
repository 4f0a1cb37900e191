import { createStore, type Store } from './store.ts';

/** A choice that this browser remembers. Where storage is blocked, it lasts until the page closes. */
function preference<const T extends string>(name: string, choices: readonly [T, ...T[]]): Store<T> {
  const key = `postern.${name}`;
  const store = createStore<T>(choices[0]);
  try {
    store.set(choices.find((choice) => choice === localStorage.getItem(key)) ?? choices[0]);
    store.subscribe(() => localStorage.setItem(key, store.get()));
  } catch {
    // Reading localStorage throws when the browser blocks it.
  }
  return store;
}

export const theme = preference('theme', ['system', 'light', 'dark']);
export const sidebar = preference('sidebar', ['open', 'closed']);
