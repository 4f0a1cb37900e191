import type { Command } from './commands.ts';

interface CommandListProps {
  id: string;
  commands: Command[];
  active: Command;
  onPick(command: Command): void;
}

/** The text box keeps the focus and names the active option by `id` followed by the command's name. */
export function CommandList({ id, commands, active, onPick }: CommandListProps) {
  return (
    <div className="menu suggestions" role="listbox" id={id} aria-label="Commands">
      {commands.map((command) => (
        <button
          type="button"
          role="option"
          key={command.name}
          id={id + command.name}
          className="menu-item"
          tabIndex={-1}
          aria-selected={command === active}
          onClick={() => onPick(command)}
        >
          <code>
            {command.name} <i>{command.argument}</i>
          </code>
          <span>{command.description}</span>
        </button>
      ))}
    </div>
  );
}
