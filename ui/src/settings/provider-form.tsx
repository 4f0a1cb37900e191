import { type MouseEvent, useState } from 'react';
import { Button } from '../components/button.tsx';
import { FormDialog } from '../components/dialog.tsx';
import { Form } from '../components/form.tsx';
import { Loaded } from '../components/loaded.tsx';
import { Notice } from '../components/notice.tsx';
import { showToast } from '../components/toast.tsx';
import { request, requestJson } from '../lib/api.ts';
import { useSession } from '../lib/session.ts';
import { useAction } from '../lib/use-action.ts';
import { useResource } from '../lib/use-resource.ts';
import type { ProviderView } from '../lib/wire.ts';
import { ProviderFields, type Values, valuesFor } from './provider-fields.tsx';
import { MODEL, type Service, type TestAnswer } from './services.ts';

interface ProviderFormProps {
  service: Service;
  view: ProviderView;
  onChanged(): Promise<unknown>;
}

function ProviderForm({ service, view, onChanged }: ProviderFormProps) {
  const [values, setValues] = useState(() => valuesFor(view));
  const [models, setModels] = useState<string[]>([]);
  const [verdict, setVerdict] = useState<string>();
  const [removing, setRemoving] = useState(false);
  const testing = useAction();
  const body = {
    provider: values.provider,
    baseUrl: values.baseUrl.trim(),
    model: values.model.trim() || undefined,
    contextTokens: Number(values.contextTokens) || undefined,
    key: values.key.trim() || undefined,
  };

  function change(changes: Partial<Values>) {
    setValues((before) => ({ ...before, ...changes }));
    if (changes.baseUrl !== undefined) setModels([]);
    setVerdict(undefined);
    testing.clear();
  }

  function test({ currentTarget: { form } }: MouseEvent<HTMLButtonElement>) {
    // The model may still be blank: the test is how one learns which there are.
    const invalid = form?.querySelector<HTMLInputElement>('input:invalid:not([list])');
    if (invalid) return invalid.reportValidity();
    change({});
    return testing.run(async () => {
      const answer = await requestJson<TestAnswer>(`${service.path}/test`, { method: 'POST', body });
      setModels(answer.models ?? []);
      if (!body.model && answer.models?.length === 1) change({ model: answer.models[0] });
      setVerdict(service.verdict?.(answer, body.model));
    });
  }

  async function save() {
    change({});
    await request(service.path, { method: 'PUT', body });
    change({ key: '' });
    await onChanged();
    showToast('Saved.');
  }

  async function remove() {
    await request(service.path, { method: 'DELETE' });
    change({ model: '', contextTokens: '', key: '' });
    await onChanged();
  }

  const actions = (
    <>
      {view.current && (
        <Button variant="quiet" onClick={() => setRemoving(true)}>
          Disconnect
        </Button>
      )}
      {service.verdict && (
        <Button busy={testing.busy} onClick={test}>
          Test connection
        </Button>
      )}
    </>
  );
  return (
    <Form submitLabel="Save" onSubmit={save} actions={actions}>
      {service !== MODEL && !view.current && view.needs && <Notice tone="info">{view.needs}</Notice>}
      <ProviderFields service={service} view={view} values={values} models={models} onChange={change} />
      {testing.error && <Notice tone="error">{testing.error}</Notice>}
      {verdict && <Notice tone="success">{verdict}</Notice>}
      {removing && (
        <FormDialog
          title={`Disconnect ${service.name}?`}
          submitLabel="Disconnect"
          danger
          onSubmit={remove}
          onClose={() => setRemoving(false)}
        >
          <p>Its stored key is deleted. Conversations stay.</p>
        </FormDialog>
      )}
    </Form>
  );
}

/** The owner's set-up of one service, for the first screen and for the settings. */
export function ProviderSetup({ service }: { service: Service }) {
  const resource = useResource<ProviderView>(service.path);
  const { refresh } = useSession();
  return (
    <Loaded resource={resource}>
      {(view) =>
        view.locked ? (
          <p>
            <strong>{view.current?.model ?? view.current?.provider}</strong> at {view.current?.baseUrl}
            <span className="hint"> · set in the server’s environment or config file, and changed there</span>
          </p>
        ) : (
          <ProviderForm service={service} view={view} onChanged={() => Promise.all([resource.reload(), refresh()])} />
        )
      }
    </Loaded>
  );
}
