import { type ComponentProps, type ReactNode, useId } from 'react';

interface Labelled {
  label: string;
  hint?: ReactNode;
}

interface ControlProps {
  id: string;
  className: string;
  'aria-describedby': string | undefined;
}

function Field({ label, hint, children }: Labelled & { children(control: ControlProps): ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, className: 'input', 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="hint">
          {hint}
        </p>
      )}
    </div>
  );
}

type Controlled<Tag extends 'input' | 'select' | 'textarea'> = Labelled &
  ComponentProps<Tag> & { onValue(value: string): void };

export function TextField({ label, hint, onValue, ...props }: Controlled<'input'>) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <input autoComplete="off" onChange={(e) => onValue(e.target.value)} {...control} {...props} />}
    </Field>
  );
}

export function SelectField({ label, hint, onValue, ...props }: Controlled<'select'>) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <select onChange={(e) => onValue(e.target.value)} {...control} {...props} />}
    </Field>
  );
}

export function TextAreaField({ label, hint, onValue, ...props }: Controlled<'textarea'>) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <textarea rows={3} onChange={(e) => onValue(e.target.value)} {...control} {...props} />}
    </Field>
  );
}
