import type { ReactNode } from 'react';
import { useAction } from '../lib/use-action.ts';
import { Button } from './button.tsx';
import { Notice } from './notice.tsx';

export interface FormProps {
  submitLabel: string;
  danger?: boolean;
  onSubmit(): Promise<unknown>;
  /** Buttons that stand before the one that submits. */
  actions?: ReactNode;
  children: ReactNode;
}

/** Fields with a submit button, which is busy during `onSubmit`. A failure is shown and the fields keep their text. */
export function Form({ submitLabel, danger, onSubmit, actions, children }: FormProps) {
  const action = useAction();
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        // React passes events up through portals, so a dialog's form would also submit the form that opened it.
        event.stopPropagation();
        void action.run(onSubmit);
      }}
    >
      {children}
      {action.error && <Notice tone="error">{action.error}</Notice>}
      <div className="row end">
        {actions}
        <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={action.busy}>
          {submitLabel}
        </Button>
      </div>
    </form>
  );
}
