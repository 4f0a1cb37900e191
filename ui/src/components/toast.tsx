import { useEffect } from 'react';
import { messageOf } from '../lib/api.ts';
import { createStore, useStore } from '../lib/store.ts';

const toast = createStore<{ text: string } | undefined>(undefined);

/** Says for a few seconds how something went that has no place of its own on the page. */
export function showToast(text: string): void {
  toast.set({ text });
}

/** Runs `work`, and shows its failure as a toast. */
export async function attempt(work: () => Promise<unknown>): Promise<void> {
  await work().catch((error) => showToast(messageOf(error)));
}

export function Toaster() {
  const current = useStore(toast);
  useEffect(() => {
    if (!current) return;
    const timer = setTimeout(() => toast.set(undefined), 5000);
    return () => clearTimeout(timer);
  }, [current]);
  return (
    <div className="toaster" role="status">
      {current && <p className="toast">{current.text}</p>}
    </div>
  );
}
