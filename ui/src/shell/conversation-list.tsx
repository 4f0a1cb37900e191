import { Button } from '../components/button.tsx';
import { LoadError, Skeleton } from '../components/loaded.tsx';
import { Notice } from '../components/notice.tsx';
import { ageGroup } from '../lib/format.ts';
import { route } from '../lib/router.tsx';
import { useStore } from '../lib/store.ts';
import { useAction } from '../lib/use-action.ts';
import type { ConversationItem } from '../lib/wire.ts';
import { ConversationRow } from './conversation-row.tsx';
import { conversations, loadOlderConversations, refreshConversations } from './conversations.ts';

function groupByAge(items: ConversationItem[]): [string, ConversationItem[]][] {
  const now = new Date();
  const groups = new Map<string, ConversationItem[]>();
  for (const item of items) {
    const age = ageGroup(new Date(item.updatedAt), now);
    groups.set(age, [...(groups.get(age) ?? []), item]);
  }
  return [...groups];
}

export function ConversationList() {
  const { items, next, loaded, error } = useStore(conversations);
  const { path } = useStore(route);
  const more = useAction();
  if (!loaded) return error ? <LoadError message={error} retry={refreshConversations} /> : <Skeleton />;
  if (items.length === 0 && !next) return <p className="hint sidebar-note">Your conversations will appear here.</p>;
  return (
    <>
      {groupByAge(items).map(([age, group]) => (
        <div key={age} className="conversation-group">
          <p className="eyebrow">{age}</p>
          <ul aria-label={age}>
            {group.map((item) => (
              <ConversationRow key={item.id} item={item} current={path === `/c/${item.id}`} />
            ))}
          </ul>
        </div>
      ))}
      {more.error && <Notice tone="error">{more.error}</Notice>}
      {next && (
        <Button variant="quiet" small busy={more.busy} onClick={() => more.run(loadOlderConversations)}>
          Show older
        </Button>
      )}
    </>
  );
}
