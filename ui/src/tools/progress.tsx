import { fieldsOf, stringOf } from './values.tsx';

/** A running tool's report, in the form of MCP's progress notification. */
export function Progress({ update }: { update: unknown }) {
  const { progress, total, message } = fieldsOf(update);
  const measured = typeof progress === 'number' && typeof total === 'number' && total > 0;
  if (!measured && !stringOf(message)) return null;
  return (
    <div className="tool-progress">
      {measured && <progress value={progress} max={total} aria-label="Progress" />}
      <span className="hint">{stringOf(message)}</span>
    </div>
  );
}
