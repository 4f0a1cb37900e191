import { type ComponentProps, type MouseEvent, useEffect } from 'react';
import { createStore } from './store.ts';

/** `visit` counts navigations, so that going to the current path again is still noticed. */
export const route = createStore({ path: location.pathname, visit: 0 });

const sync = () => route.set({ path: location.pathname, visit: route.get().visit + 1 });
addEventListener('popstate', () => location.pathname !== route.get().path && sync());

export function navigate(path: string, { replace = false } = {}): void {
  history[replace || path === location.pathname ? 'replaceState' : 'pushState'](null, '', path);
  sync();
}

/** A link within the app. Opening it in a new tab works as for any link. */
export function Link({ href, onClick, ...props }: ComponentProps<'a'> & { href: string }) {
  function follow(event: MouseEvent<HTMLAnchorElement>) {
    onClick?.(event);
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(href);
  }
  return <a href={href} onClick={follow} {...props} />;
}

export function useDocumentTitle(title: string | undefined): void {
  useEffect(() => {
    document.title = title ? `${title} · Postern` : 'Postern';
  }, [title]);
}
