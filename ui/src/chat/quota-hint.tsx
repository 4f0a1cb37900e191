import { RelativeTime } from '../components/time.tsx';
import { plural } from '../lib/format.ts';
import { Link } from '../lib/router.tsx';
import { useResource } from '../lib/use-resource.ts';
import type { Quota } from '../lib/wire.ts';

const FEW = 5;

/** Warns before the messages run out. It reads the quota each time it is mounted. */
export function QuotaHint() {
  const chat = useResource<Quota>('/api/quota').data?.items.find(({ name }) => name === 'chat');
  if (!chat || chat.remaining > FEW) return null;
  return (
    <p className="hint quota-hint">
      <Link href="/account">{plural(chat.remaining, 'message')} left</Link>
      {chat.resetAt && (
        <>
          , and more <RelativeTime time={chat.resetAt} />
        </>
      )}
    </p>
  );
}
