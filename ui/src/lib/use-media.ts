import { useCallback, useSyncExternalStore } from 'react';

/** The width below which the sidebar becomes a drawer. The style sheets use the same one. */
export const NARROW = '(max-width: 800px)';

export function useMedia(query: string): boolean {
  const subscribe = useCallback(
    (listener: () => void) => {
      const media = matchMedia(query);
      media.addEventListener('change', listener);
      return () => media.removeEventListener('change', listener);
    },
    [query],
  );
  return useSyncExternalStore(subscribe, () => matchMedia(query).matches);
}

/** On a touch screen, Enter makes a new line and focusing a field covers the page with a keyboard. */
export const isTouchScreen = (): boolean => matchMedia('(pointer: coarse)').matches;
