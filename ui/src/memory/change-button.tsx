import { ActionButton } from '../components/action-button.tsx';
import type { MemoryEntry } from '../lib/wire.ts';
import { CHANGES, type Change } from './entry.ts';

export interface EntryProps {
  entry: MemoryEntry;
  onChanged(entry: MemoryEntry): void;
}

export function ChangeButton({
  entry,
  onChanged,
  change,
  children,
}: EntryProps & { change: Change; children: string }) {
  return (
    <ActionButton small action={() => CHANGES[change](entry.id).then(onChanged)}>
      {children}
    </ActionButton>
  );
}

export function ConfirmOrDismiss(props: EntryProps) {
  return (
    <span className="row">
      <ChangeButton change="dismiss" {...props}>
        Dismiss
      </ChangeButton>
      <ChangeButton change="confirm" {...props}>
        Confirm
      </ChangeButton>
    </span>
  );
}
