export interface Command {
  name: string;
  argument: string;
  description: string;
}

/** Messages that the server runs through the gate itself, with no model. */
const COMMANDS: Command[] = [
  { name: '/fetch', argument: 'URL', description: 'Read a web page as the model would get it' },
  { name: '/sanitize', argument: 'TEXT', description: 'Remove injections and personal data from a text' },
];

/** The commands that a draft could still become. */
export function suggestCommands(draft: string): Command[] {
  return draft.startsWith('/') ? COMMANDS.filter(({ name }) => name.startsWith(draft.toLowerCase())) : [];
}

export function commandOf(text: string): Command | undefined {
  const [word] = text.trimStart().split(/\s/, 1);
  return COMMANDS.find(({ name }) => name === word?.toLowerCase());
}
