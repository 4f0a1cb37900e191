import type { Json } from '../base/json.ts';

/** A slash command: one tool call that needs no model. */
export interface Command {
  tool: string;
  input: Json;
}

const COMMAND = /^\s*\/(fetch|sanitize)(?:\s|$)/i;

export function parseCommand(message: string): Command | undefined {
  const match = COMMAND.exec(message);
  if (!match) return undefined;
  const rest = message.slice(match[0].length);
  if (match[1]?.toLowerCase() === 'sanitize') return { tool: 'sanitize', input: { text: rest } };
  const address = rest.trim();
  const lacksScheme = /^[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#]|$)/.test(address);
  return { tool: 'fetch', input: { url: lacksScheme ? `https://${address}` : address } };
}

/**
 * Whether a command's argument is someone else's text. It must then reach a model only as the tool's result,
 * and never count as the user's own words.
 */
export function carriesForeignText(tool: string | undefined): boolean {
  return tool === 'sanitize';
}
