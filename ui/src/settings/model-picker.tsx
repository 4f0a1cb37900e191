import { Check } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useState } from 'react';
import { Modal } from '../components/dialog.tsx';
import { Loaded } from '../components/loaded.tsx';
import { attempt } from '../components/toast.tsx';
import { request } from '../lib/api.ts';
import { Link } from '../lib/router.tsx';
import { useSession } from '../lib/session.ts';
import { useResource } from '../lib/use-resource.ts';
import { MODEL } from './services.ts';

export function ModelPicker({ onClose }: { onClose(): void }) {
  const { model, refresh } = useSession();
  const [filter, setFilter] = useState('');
  const list = useResource<{ models: string[] }>(`${MODEL.path}/models`);
  const matches = list.data?.models.filter((name) => name.toLowerCase().includes(filter.trim().toLowerCase())) ?? [];
  const pick = (name: string) =>
    attempt(() =>
      request(MODEL.path, { method: 'PATCH', body: { model: name } })
        .then(refresh)
        .then(onClose),
    );
  return (
    <Modal onClose={onClose}>
      <Dialog.Title>Choose a model</Dialog.Title>
      <div className="stack">
        <input
          className="input"
          aria-label="Filter the models"
          placeholder="Filter"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
          onKeyDown={({ key }) => key === 'Enter' && filter && matches[0] && pick(matches[0])}
        />
        <Loaded resource={list}>
          {() => (
            <div className="model-list">
              {matches.length === 0 && <p className="hint">No model has that in its name.</p>}
              {matches.map((name) => (
                <button
                  type="button"
                  key={name}
                  className="nav-item"
                  aria-current={name === model?.name || undefined}
                  onClick={() => pick(name)}
                >
                  <span>{name}</span>
                  {name === model?.name && <Check />}
                </button>
              ))}
            </div>
          )}
        </Loaded>
        <p className="hint">
          It holds for everyone here. <Link href="/settings">Change the provider</Link>
        </p>
      </div>
    </Modal>
  );
}
