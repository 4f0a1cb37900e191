import type { ReactNode } from 'react';
import type { Resource } from '../lib/use-resource.ts';
import { Loaded } from './loaded.tsx';

interface ItemListProps<T> {
  resource: Resource<{ items: T[] }>;
  empty: ReactNode;
  children(item: T): ReactNode;
}

/** The rows of a route that answers with `{ items }`. */
export function ItemList<T extends { id: string }>({ resource, empty, children }: ItemListProps<T>) {
  return (
    <Loaded resource={resource}>
      {({ items }) => (
        <ul className="list">
          {items.length === 0 && <li className="hint">{empty}</li>}
          {items.map((item) => (
            <li key={item.id}>{children(item)}</li>
          ))}
        </ul>
      )}
    </Loaded>
  );
}
