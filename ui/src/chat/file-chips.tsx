import { FileText, X } from 'lucide-react';

export function FileChips({ names, onRemove }: { names: readonly string[]; onRemove?(index: number): void }) {
  if (names.length === 0) return null;
  return (
    <ul className="file-chips" aria-label="Attached files">
      {names.map((name, index) => (
        <li key={index}>
          <FileText />
          <span>{name}</span>
          {onRemove && (
            <button type="button" className="icon-button" aria-label={`Remove ${name}`} onClick={() => onRemove(index)}>
              <X />
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}
