import { sidebar } from '../lib/preferences.ts';
import { route } from '../lib/router.tsx';
import { createStore, useStore } from '../lib/store.ts';
import { NARROW, useMedia } from '../lib/use-media.ts';

const drawer = createStore<'open' | 'closed'>('closed');
route.subscribe(() => drawer.set('closed'));

/** On a narrow screen the sidebar is a drawer that closes on navigation; on a wide one the choice is remembered. */
export function useSidebar() {
  const narrow = useMedia(NARROW);
  const store = narrow ? drawer : sidebar;
  return { narrow, open: useStore(store) === 'open', show: () => store.set('open'), hide: () => store.set('closed') };
}
