import { ApiError } from '../lib/api.ts';

const MAX_FILES = 5;
const MAX_BYTES = 10 * 1024 * 1024;

export const ACCEPTED_FILES = 'text/*,.txt,.md,.markdown,.csv,.tsv,.json,.yaml,.yml,.log,.pdf';

/** Why these files cannot go with one message, if they cannot. The server judges their content. */
export function checkFiles(files: readonly File[]): string | undefined {
  const media = files.find(({ type }) => /^(image|audio)\//.test(type));
  if (media) return `${media.name} cannot be read. Attach text, Markdown, CSV or PDF.`;
  if (files.length > MAX_FILES) return `A message may have at most ${MAX_FILES} files.`;
  if (files.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES)
    return 'The files of a message may be 10 MB together.';
  return undefined;
}

export function encodeFile(file: File): Promise<{ name: string; type?: string; data: string }> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve({ name: file.name, type: file.type || undefined, data: String(reader.result).split(',')[1] ?? '' });
    reader.onerror = () =>
      reject(new ApiError(`${file.name} could not be read. It may be a folder, or have moved.`, 0));
    reader.readAsDataURL(file);
  });
}
