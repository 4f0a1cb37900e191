import { PlugZap } from 'lucide-react';
import { type FormEvent, type MouseEvent, useId, useState } from 'react';
import { Button } from '../components/button.tsx';
import { FormDialog } from '../components/dialog.tsx';
import { SelectField, TextField } from '../components/field.tsx';
import { Loaded } from '../components/loaded.tsx';
import { Notice } from '../components/notice.tsx';
import { showToast } from '../components/toast.tsx';
import { request, requestJson } from '../lib/api.ts';
import { plural } from '../lib/format.ts';
import { useSession } from '../lib/session.ts';
import { useAction } from '../lib/use-action.ts';
import { useResource } from '../lib/use-resource.ts';
import type { ModelSettingsView } from '../lib/wire.ts';

const PATH = '/api/settings/model';

function ModelForm({ settings, onChanged }: { settings: ModelSettingsView; onChanged(): Promise<unknown> }) {
  const { current, providers } = settings;
  const valuesFor = (id: string | undefined) => {
    const preset = providers.find((provider) => provider.id === id) ?? providers[0];
    const saved = current?.provider === id ? current : undefined;
    return {
      provider: preset?.id ?? '',
      baseUrl: (saved ?? preset)?.baseUrl ?? '',
      model: saved?.model ?? '',
      key: '',
    };
  };
  const [values, setValues] = useState(() => valuesFor(current?.provider));
  const [models, setModels] = useState<string[]>([]);
  const [verdict, setVerdict] = useState<string>();
  const [removing, setRemoving] = useState(false);
  const testing = useAction();
  const saving = useAction();
  const modelsId = useId();

  const needsKey = providers.find(({ id }) => id === values.provider)?.needsKey;
  const keyStored = current?.hasKey && current.baseUrl === values.baseUrl.trim();
  const body = {
    provider: values.provider,
    baseUrl: values.baseUrl.trim(),
    model: values.model.trim() || undefined,
    key: values.key.trim() || undefined,
  };

  function change(changes: Partial<typeof values>) {
    setValues((before) => ({ ...before, ...changes }));
    if (changes.baseUrl !== undefined) setModels([]);
    setVerdict(undefined);
    testing.clear();
    saving.clear();
  }

  function test({ currentTarget: { form } }: MouseEvent<HTMLButtonElement>) {
    // The model may still be blank: the test is how one learns which there are.
    const invalid = form?.querySelector<HTMLInputElement>('input:invalid:not([list])');
    if (invalid) return invalid.reportValidity();
    change({});
    return testing.run(async () => {
      const found = (await requestJson<{ models: string[] }>(`${PATH}/test`, { method: 'POST', body })).models;
      setModels(found);
      if (!body.model && found.length === 1) change({ model: found[0] });
      const offer =
        found.length > 0 ? `The provider offers ${plural(found.length, 'model')}.` : 'Enter a model’s name.';
      setVerdict(body.model ? `Connected, and ${body.model} answered.` : `Connected. ${offer}`);
    });
  }

  function save(event: FormEvent) {
    event.preventDefault();
    change({});
    void saving.run(async () => {
      await request(PATH, { method: 'PUT', body });
      change({ key: '' });
      await onChanged();
      showToast(`Postern now uses ${body.model}.`);
    });
  }

  async function remove() {
    await request(PATH, { method: 'DELETE' });
    change({ model: '', key: '' });
    await onChanged();
  }

  const error = testing.error ?? saving.error;
  return (
    <>
      <form className="stack" onSubmit={save}>
        <div className="field-grid">
          <SelectField label="Provider" value={values.provider} onValue={(id) => change(valuesFor(id))}>
            {providers.map(({ id, label }) => (
              <option key={id} value={id}>
                {label}
              </option>
            ))}
          </SelectField>
          <TextField
            label="Base URL"
            type="url"
            required
            placeholder="https://host/v1"
            value={values.baseUrl}
            onValue={(baseUrl) => change({ baseUrl })}
          />
          <TextField
            label={needsKey ? 'API key' : 'API key (optional)'}
            type="password"
            required={needsKey && !keyStored}
            placeholder={keyStored ? 'Stored. Type to replace it.' : undefined}
            hint="Stored encrypted and never shown again."
            value={values.key}
            onValue={(key) => change({ key })}
          />
          <TextField
            label="Model"
            required
            list={modelsId}
            spellCheck={false}
            hint={models.length > 0 ? 'Pick from the list, or type a name.' : 'Test the connection to list the models.'}
            value={values.model}
            onValue={(model) => change({ model })}
          />
          <datalist id={modelsId}>
            {models.map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
        </div>
        {error && <Notice tone="error">{error}</Notice>}
        {verdict && <Notice tone="success">{verdict}</Notice>}
        <div className="row end">
          {current && (
            <Button variant="quiet" onClick={() => setRemoving(true)}>
              Disconnect
            </Button>
          )}
          <Button icon={PlugZap} busy={testing.busy} onClick={test}>
            Test connection
          </Button>
          <Button type="submit" variant="primary" busy={saving.busy}>
            Save
          </Button>
        </div>
      </form>
      {removing && (
        <FormDialog
          title="Disconnect the model?"
          submitLabel="Disconnect"
          danger
          onSubmit={remove}
          onClose={() => setRemoving(false)}
        >
          <p>Its stored key is deleted. Conversations stay, and commands keep working.</p>
        </FormDialog>
      )}
    </>
  );
}

/** The owner's choice of model, for the first screen and for the settings. */
export function ModelSetup() {
  const resource = useResource<ModelSettingsView>(PATH);
  const { refresh } = useSession();
  return (
    <Loaded resource={resource}>
      {(settings) =>
        settings.locked ? (
          <Notice tone="info">
            The server’s settings choose <strong>{settings.current?.model}</strong> at {settings.current?.baseUrl}. To
            change that, edit <code>POSTERN_MODEL</code> and <code>POSTERN_MODEL_URL</code> and restart.
          </Notice>
        ) : (
          <ModelForm settings={settings} onChanged={() => Promise.all([resource.reload(), refresh()])} />
        )
      }
    </Loaded>
  );
}
