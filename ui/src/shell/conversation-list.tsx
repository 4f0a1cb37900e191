import { Button } from '../components/button.tsx';
import { LoadError, Skeleton } from '../components/loaded.tsx';
import { Notice } from '../components/notice.tsx';
import { ageGroup, groupBy } from '../lib/format.ts';
import { route } from '../lib/router.tsx';
import { useStore } from '../lib/store.ts';
import { useAction } from '../lib/use-action.ts';

import { ConversationRow } from './conversation-row.tsx';
import { conversations, loadOlderConversations, refreshConversations } from './conversations.ts';

export function ConversationList() {
  const { items, next, search, loaded, error } = useStore(conversations);
  const { path } = useStore(route);
  const more = useAction();
  if (!loaded) return error ? <LoadError message={error} retry={refreshConversations} /> : <Skeleton />;
  if (items.length === 0 && !next)
    return (
      <p className="hint sidebar-note">
        {search ? `No conversation holds “${search}”.` : 'Your conversations will appear here.'}
      </p>
    );
  return (
    <>
      {groupBy(items, ({ updatedAt }) => ageGroup(new Date(updatedAt), new Date())).map(([age, group]) => (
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
