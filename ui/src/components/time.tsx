import { formatDateTime, formatRelative } from '../lib/format.ts';
import { useNow } from '../lib/use-now.ts';

/** How far away a moment is, with the exact time on hover. */
export function RelativeTime({ time, refreshMs = 30_000 }: { time: string | number; refreshMs?: number }) {
  useNow(refreshMs);
  return (
    <time dateTime={new Date(time).toISOString()} title={formatDateTime(time)}>
      {formatRelative(time, Date.now())}
    </time>
  );
}
