import { BookMarked, Download, Plus } from 'lucide-react';
import { useState } from 'react';
import { Button } from '../components/button.tsx';
import { Empty } from '../components/loaded.tsx';
import { Paged, type PageOf } from '../components/paged.tsx';
import { Segmented } from '../components/segmented.tsx';
import { withQuery } from '../lib/api.ts';
import { downloadUrl } from '../lib/download.ts';
import { useDebounced } from '../lib/use-debounced.ts';
import { useResource } from '../lib/use-resource.ts';
import type { MemoryEntry } from '../lib/wire.ts';
import { Page, PageSection } from '../shell/page.tsx';
import { questionOf } from './entry.ts';
import { EntryDialog } from './entry-dialog.tsx';
import { EntryRow } from './entry-row.tsx';

const VIEWS = [
  { value: 'kept', label: 'Kept' },
  { value: 'deleted', label: 'Deleted' },
] as const;

const GROUPS = ['Waiting for you', 'Goals', 'Facts'] as const;
const groupOf = (entry: MemoryEntry) => GROUPS[questionOf(entry) ? 0 : entry.kind === 'goal' ? 1 : 2];

function Entries({ items }: { items: MemoryEntry[] }) {
  return GROUPS.map((group) => {
    const entries = items.filter((entry) => groupOf(entry) === group);
    if (entries.length === 0) return null;
    return (
      <div key={group} className="tool-section">
        <p className="eyebrow">{group}</p>
        <ul className="list" aria-label={group}>
          {entries.map((entry) => (
            <EntryRow key={entry.id} listed={entry} />
          ))}
        </ul>
      </div>
    );
  });
}

function emptyText(searching: boolean, deleted: boolean): string {
  if (searching) return 'No entry holds that text.';
  return deleted
    ? 'A deleted entry can be restored from here for 30 days.'
    : 'Say “remember that…” in a chat, or add an entry yourself.';
}

export default function MemoryPage() {
  const [search, setSearch] = useState('');
  const [view, setView] = useState<'kept' | 'deleted'>('kept');
  const [adding, setAdding] = useState(false);
  const query = { q: useDebounced(search.trim()), deleted: view === 'deleted' ? 1 : undefined };
  const list = useResource<PageOf<MemoryEntry>>(withQuery('/api/memories', query));

  const actions = (
    <div className="row">
      <Button small icon={Download} onClick={() => downloadUrl('/api/memories/export')}>
        Export
      </Button>
      <Button small icon={Plus} onClick={() => setAdding(true)}>
        Add
      </Button>
    </div>
  );
  return (
    <Page title="Memory">
      <PageSection
        title="What Postern remembers"
        description="Relevant facts and open goals go along with your messages."
        action={actions}
      >
        <div className="row">
          <input
            className="input grow"
            type="search"
            aria-label="Search the memory"
            placeholder="Search"
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
          <Segmented label="Show" options={VIEWS} value={view} onValue={setView} />
        </div>
        <Paged resource={list} pathAfter={(before) => withQuery('/api/memories', { ...query, before })}>
          {(items) =>
            items.length > 0 ? (
              <Entries items={items} />
            ) : (
              <Empty icon={BookMarked} title="Nothing here">
                {emptyText(query.q !== '', view === 'deleted')}
              </Empty>
            )
          }
        </Paged>
      </PageSection>
      {adding && <EntryDialog onSaved={list.reload} onClose={() => setAdding(false)} />}
    </Page>
  );
}
