import { EyeOff, KeyRound, ShieldAlert, UserRoundX } from 'lucide-react';

import { useChat } from '../chat/chat-context.ts';
import { Fold } from '../components/fold.tsx';
import { Loaded } from '../components/loaded.tsx';
import { humanize } from '../lib/format.ts';
import { useResource } from '../lib/use-resource.ts';
import type { CallData, RemovedList } from '../lib/wire.ts';
import { revealInvisible } from './values.tsx';

type RemovedCount = NonNullable<CallData['removed']>[number];

const ICONS = { injection: ShieldAlert, pii: UserRoundX, secret: KeyRound };

function Label({ kind, name, hidden, count = 1 }: Omit<RemovedCount, 'count'> & { count?: number }) {
  const Icon = hidden ? EyeOff : ICONS[kind];
  return (
    <span className={kind === 'injection' ? 'badge warning' : 'badge'}>
      <Icon />
      {humanize(name)}
      {hidden && !name.includes('hidden') && ', hidden'}
      {count > 1 && ` × ${count}`}
    </span>
  );
}

function Spans({ toolCallId }: { toolCallId: string }) {
  const path = `/api/conversations/${useChat().state.get().id}/calls/${encodeURIComponent(toolCallId)}/removed`;
  return (
    <Loaded resource={useResource<RemovedList>(path)}>
      {({ items }) => (
        <ul className="removed-spans">
          {items.map((span, index) => (
            <li key={index}>
              <div className="row">
                <Label {...span} />
                <span className="hint">{span.reason}</span>
              </div>
              <blockquote>{revealInvisible(span.text)}</blockquote>
            </li>
          ))}
        </ul>
      )}
    </Loaded>
  );
}

/** What the sanitizer took out of a result. The text itself loads only when asked for. */
export function Removed({ toolCallId, removed }: { toolCallId: string; removed: RemovedCount[] }) {
  return (
    <>
      <div className="row">
        {removed.map((entry) => (
          <Label key={`${entry.kind} ${entry.name} ${entry.hidden}`} {...entry} />
        ))}
      </div>
      <Fold label="Show the removed text">
        <Spans toolCallId={toolCallId} />
      </Fold>
    </>
  );
}
