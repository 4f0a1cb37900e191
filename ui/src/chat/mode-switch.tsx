import { AppWindow, Image, Sparkle } from 'lucide-react';
import { useEffect } from 'react';
import { Segmented } from '../components/segmented.tsx';
import { requestJson } from '../lib/api.ts';
import { createStore, useStore } from '../lib/store.ts';

export type Mode = 'auto' | 'artifact' | 'image';

const MODES = [
  { value: 'auto', label: 'Auto', icon: Sparkle, tool: undefined },
  { value: 'artifact', label: 'Artifact', icon: AppWindow, tool: 'generate_artifact' },
  { value: 'image', label: 'Image', icon: Image, tool: 'generate_image' },
] as const;

const offeredTools = createStore<string[] | undefined>(undefined);

async function refreshTools(): Promise<void> {
  const { items } = await requestJson<{ items: { name: string; offered?: boolean }[] }>('/api/tools');
  offeredTools.set(items.filter(({ offered }) => offered !== false).map(({ name }) => name));
}

/** A hint to the model of what is wanted. It grants nothing, so a failure to list the tools disables nothing. */
export function ModeSwitch({ mode, onMode }: { mode: Mode; onMode(mode: Mode): void }) {
  const offered = useStore(offeredTools);
  useEffect(() => void refreshTools().catch(() => {}), []);
  const options = MODES.map(({ tool, ...option }) => ({
    ...option,
    unavailable: tool && offered && !offered.includes(tool) ? 'Not set up on this server' : undefined,
  }));
  return <Segmented label="Kind of answer" value={mode} options={options} onValue={onMode} />;
}
