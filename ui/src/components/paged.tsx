import { type ReactNode, useState } from 'react';
import { requestJson } from '../lib/api.ts';
import type { Resource } from '../lib/use-resource.ts';
import { ActionButton } from './action-button.tsx';
import { Loaded } from './loaded.tsx';

export interface PageOf<T> {
  items: T[];
  next: string | number | null;
}

interface PagedProps<T> {
  resource: Resource<PageOf<T>>;
  /** Where the page that starts at this cursor is. */
  pathAfter(before: string | number): string;
  children(items: T[]): ReactNode;
}

function Pages<T>({ first, pathAfter, children }: Omit<PagedProps<T>, 'resource'> & { first: PageOf<T> }) {
  const [{ items, next }, setLoaded] = useState(first);
  async function loadAfter(cursor: string | number) {
    const page = await requestJson<PageOf<T>>(pathAfter(cursor));
    setLoaded({ items: [...items, ...page.items], next: page.next });
  }
  return (
    <>
      {children(items)}
      {next !== null && <ActionButton action={() => loadAfter(next)}>Show older</ActionButton>}
    </>
  );
}

/** A list that the server gives a page at a time. It starts over when `resource` loads again. */
export function Paged<T>({ resource, ...props }: PagedProps<T>) {
  return <Loaded resource={resource}>{(first) => <Pages key={resource.version} first={first} {...props} />}</Loaded>;
}
