import { Dialog } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { useAction } from '../lib/use-action.ts';
import { Button } from './button.tsx';
import { Notice } from './notice.tsx';

interface ModalProps {
  className?: string;
  onClose(): void;
  children: ReactNode;
}

/** A modal layer that is open for as long as it is rendered. It needs a `Dialog.Title` inside. */
export function Modal({ className = 'dialog', onClose, children }: ModalProps) {
  const [opener] = useState(document.activeElement);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        {/* Radix's own overlay injects a <style>, which the Content-Security-Policy refuses. */}
        <div className="backdrop" />
        <Dialog.Content
          className={className}
          aria-describedby={undefined}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
        >
          {children}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

interface FormDialogProps {
  title: string;
  submitLabel: string;
  danger?: boolean;
  onSubmit(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

/** A question or a short form. It closes when `onSubmit` succeeds and shows the reason when it fails. */
export function FormDialog({ title, submitLabel, danger, onSubmit, onClose, children }: FormDialogProps) {
  const action = useAction();
  return (
    <Modal onClose={onClose}>
      <Dialog.Title>{title}</Dialog.Title>
      <form
        className="stack"
        onSubmit={async (event) => {
          event.preventDefault();
          if (await action.run(onSubmit)) onClose();
        }}
      >
        {children}
        {action.error && <Notice tone="error">{action.error}</Notice>}
        <div className="row end">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={action.busy}>
            {submitLabel}
          </Button>
        </div>
      </form>
    </Modal>
  );
}
