// Reads a folder of saved pages: `truth.jsonl`, with { id, url, source, kind, text } a line, and `<id>.html.gz`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

/** @typedef {{ id: string, url: string, source: string, kind: string, text: string, html: () => string }} SavedPage */

/** @param {string} folder @returns {SavedPage[]} */
export function readPages(folder) {
  const lines = readFileSync(join(folder, 'truth.jsonl'), 'utf8').trim().split('\n');
  return lines.map((line) => {
    const row = JSON.parse(line);
    return { ...row, html: () => gunzipSync(readFileSync(join(folder, `${row.id}.html.gz`))).toString('utf8') };
  });
}
