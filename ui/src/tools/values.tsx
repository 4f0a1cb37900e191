export const fieldsOf = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};

export const stringOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** Spells out characters that draw nothing or reorder their neighbours, so that what is seen is what is there. */
export function revealInvisible(text: string): string {
  return text.replace(/(?![\n\r\t])[\p{Cc}\p{Default_Ignorable_Code_Point}]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    return `⟨U+${code.toString(16).toUpperCase().padStart(4, '0')}⟩`;
  });
}

const show = (value: unknown) => revealInvisible(typeof value === 'string' ? value : JSON.stringify(value, null, 2));

/** A call's arguments, in full. Arguments that a model garbled are shown as they came. */
export function Arguments({ input }: { input: unknown }) {
  const entries = typeof input === 'object' ? Object.entries(input ?? {}) : [['input', input ?? ''] as const];
  if (entries.length === 0) return <p className="hint">None.</p>;
  return (
    <dl className="arguments">
      {entries.map(([name, value]) => (
        <div key={name}>
          <dt>{revealInvisible(name)}</dt>
          <dd>{show(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
