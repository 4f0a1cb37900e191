// Fails when an import in src/ points up the list of layers, or when a text-only module loads I/O.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';

/** From the top. Folders on one line may import each other, but not in a circle. */
const LAYERS = [
  ['index.ts', 'cli', 'http', 'lambda', 'mcp', 'telegram'],
  ['app.ts'],
  ['agent'],
  ['tools'],
  ['settings'],
  ['upstream', 'upkeep'],
  ['gate'],
  ['web', 'sandbox', 'providers'],
  ['accounts', 'approvals', 'artifacts', 'audit', 'conversations', 'images', 'jobs', 'memory', 'quota', 'vault'],
  ['store', 'log'],
  ['sanitize', 'scan', 'extract'],
  ['base'],
];
const TEXT_ONLY = ['sanitize', 'scan', 'extract'];
const OUTSIDE =
  /^(?:node:(?:net|tls|https?|http2|dns|dgram|child_process)|undici|kysely|libsql|pg|playwright-core)(?:\/|$)/;
const IMPORT = /^(?:import|export)\s[^;'"]*?\bfrom\s+'([^']+)'|^import\s+'([^']+)'|\bimport\(\s*'([^']+)'/gm;

/** @param {string} path relative to the source folder */
const folderOf = (path) => path.split('/')[0] ?? '';

/** @param {string} folder */
const layerOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

/**
 * @param {Map<string, Set<string>>} edges
 * @param {string[]} path
 * @returns {string[] | undefined}
 */
function circleFrom(edges, path) {
  for (const next of edges.get(path.at(-1) ?? '') ?? []) {
    const circle = next === path[0] ? [...path, next] : !path.includes(next) && circleFrom(edges, [...path, next]);
    if (circle) return circle;
  }
  return undefined;
}

const root = process.argv[2] ?? fileURLToPath(new URL('../src', import.meta.url));
const files = readdirSync(root, { recursive: true, encoding: 'utf8' })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => file.endsWith('.ts') && !file.endsWith('.test.ts'));
/** @type {string[]} */
const problems = [];
/** @type {Map<string, Set<string>>} */
const sideways = new Map();

for (const file of files) {
  const from = folderOf(file);
  if (layerOf(from) < 0) problems.push(`${file}: "${from}" is in no layer`);
  for (const match of readFileSync(`${root}/${file}`, 'utf8').matchAll(IMPORT)) {
    const specifier = match[1] ?? match[2] ?? match[3] ?? '';
    if (TEXT_ONLY.includes(from) && OUTSIDE.test(specifier)) problems.push(`${file} must not load ${specifier}`);
    if (!specifier.startsWith('.')) continue;
    const to = folderOf(posix.join(posix.dirname(file), specifier));
    if (layerOf(to) < layerOf(from)) problems.push(`${file} imports ${specifier}, which is above it`);
    else if (to !== from && layerOf(to) === layerOf(from))
      sideways.set(from, (sideways.get(from) ?? new Set()).add(to));
  }
}
for (const folder of sideways.keys()) {
  const circle = circleFrom(sideways, [folder]);
  if (circle) problems.push(`imports run in a circle: ${circle.join(' → ')}`);
}

console.log(problems.length > 0 ? problems.join('\n') : `Imports point down in all ${files.length} files.`);
process.exitCode = problems.length > 0 ? 1 : 0;
