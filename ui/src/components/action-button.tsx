import type { ComponentProps } from 'react';
import { useState } from 'react';
import { Button } from './button.tsx';
import { attempt } from './toast.tsx';

/** A button that calls the server: it is busy meanwhile, and a failure shows as a toast. */
export function ActionButton({ action, ...props }: ComponentProps<typeof Button> & { action(): Promise<unknown> }) {
  const [busy, setBusy] = useState(false);
  async function run() {
    setBusy(true);
    await attempt(action);
    setBusy(false);
  }
  return <Button busy={busy} onClick={run} {...props} />;
}
