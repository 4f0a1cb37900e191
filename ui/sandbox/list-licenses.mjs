import { readdirSync, readFileSync } from 'node:fs';

/** @param {string} folder */
function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `## ${name} - ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : ''}`;
}

/**
 * Vite's own list of licences leaves out what it bundles apart from the app, as it does the previews' scripts.
 * @returns {import('vite').Plugin}
 */
export function listLicenses() {
  return {
    name: 'list-licenses',
    generateBundle() {
      const packages = [...this.getModuleIds()].flatMap(
        (id) => /^[^\0]*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(id.replaceAll('\\', '/')) ?? [],
      );
      const source = [...new Set(packages)].sort().map(noticeOf).join('\n');
      if (source) this.emitFile({ type: 'asset', name: 'preview-licenses.md', source });
    },
  };
}
