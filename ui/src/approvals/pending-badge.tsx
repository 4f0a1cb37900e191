import { usePendingCount } from './use-approval.ts';

export function PendingBadge() {
  const count = usePendingCount();
  if (count === 0) return null;
  return (
    <span className="badge warning">
      {count}
      <span className="visually-hidden"> waiting</span>
    </span>
  );
}
