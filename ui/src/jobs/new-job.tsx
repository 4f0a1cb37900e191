import { useState } from 'react';
import { FormDialog } from '../components/dialog.tsx';
import { TextAreaField, TextField } from '../components/field.tsx';
import { request } from '../lib/api.ts';

export function NewJob({ onAdded, onClose }: { onAdded(): Promise<unknown>; onClose(): void }) {
  const [schedule, setSchedule] = useState('');
  const [prompt, setPrompt] = useState('');
  const [tools, setTools] = useState('');
  function add() {
    const body = { schedule, prompt, tools: tools.match(/[^\s,]+/g) ?? undefined };
    return request('/api/jobs', { method: 'POST', body }).then(onAdded);
  }
  return (
    <FormDialog title="New job" submitLabel="Schedule it" onSubmit={add} onClose={onClose}>
      <TextField
        label="When"
        required
        hint="Such as “every day at 9am”, “every 2h”, “in 20m”, “2030-05-01 09:00” or “0 9 * * 1-5”."
        value={schedule}
        onValue={setSchedule}
      />
      <TextAreaField label="Prompt" required maxLength={500} value={prompt} onValue={setPrompt} />
      <TextField
        label="Tools (optional)"
        hint="Names, separated by commas. Left blank, it may only read the web."
        value={tools}
        onValue={setTools}
      />
    </FormDialog>
  );
}
