import { fieldsOf, stringOf } from './values.tsx';

/** A running tool's report, in the form of MCP's progress notification, and the last lines that it printed. */
export function Progress({ update, printed }: { update: unknown; printed: string | undefined }) {
  const { progress, total, message } = fieldsOf(update);
  const measured = typeof progress === 'number' && typeof total === 'number' && total > 0;
  return (
    <>
      {(measured || stringOf(message)) && (
        <div className="tool-progress">
          {measured && <progress value={progress} max={total} aria-label="Progress" />}
          <span className="hint">{stringOf(message)}</span>
        </div>
      )}
      {printed && (
        <div className="inset tool-printed">
          <pre>{printed.trimEnd()}</pre>
        </div>
      )}
    </>
  );
}
