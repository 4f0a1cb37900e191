import { type ReactNode, useState } from 'react';
import { Button } from './button.tsx';
import { FormDialog } from './dialog.tsx';

interface ConfirmButtonProps {
  verb: string;
  /** What is acted on. */
  name: string;
  action(): Promise<unknown>;
  /** What will follow. */
  children: ReactNode;
}

/** A row's button for something that cannot be undone. */
export function ConfirmButton({ verb, name, action, children }: ConfirmButtonProps) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button small aria-label={`${verb} ${name}`} onClick={() => setAsking(true)}>
        {verb}
      </Button>
      {asking && (
        <FormDialog
          title={`${verb} ${name}?`}
          submitLabel={verb}
          danger
          onSubmit={action}
          onClose={() => setAsking(false)}
        >
          <p>{children}</p>
        </FormDialog>
      )}
    </>
  );
}
