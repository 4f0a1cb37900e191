import { readFileSync } from 'node:fs';
import { codeOf, messageOf, SetupError } from './setup-error.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

function encodingOf(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  return bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : undefined;
}

/** Text as editors save it: UTF-8, UTF-16 with a byte order mark, or else Windows-1252. The mark is dropped. */
export function decodeUserText(bytes: Uint8Array, name: string): string {
  const marked = encodingOf(bytes);
  if (marked) return new TextDecoder(marked).decode(bytes);
  if (bytes.includes(0)) throw new SetupError(`Cannot read ${name}: it is not text. Save it as UTF-8.`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    // Without `stream`, some versions of Node decode this encoding as Latin-1.
    return new TextDecoder('windows-1252').decode(bytes, { stream: true });
  }
}

/** The error for a file that could not be opened or read. */
export function unreadable(path: string, cause: unknown): SetupError {
  return new SetupError(`Cannot read ${path}: ${CAUSES[codeOf(cause) ?? ''] ?? messageOf(cause)}.`, { cause });
}

/** A text file that a user named. Throws a SetupError that names the cause. */
export function readTextFile(path: string): string {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (cause) {
    throw unreadable(path, cause);
  }
  return decodeUserText(bytes, path);
}
