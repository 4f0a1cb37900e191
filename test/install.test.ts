import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { expectClean, serveHostilePage } from './support/hostile-page.ts';
import { describeWithProgram } from './support/programs.ts';
import { tempFolder } from './support/temp-folder.ts';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const INSTALL_MS = 900_000;
const INSTALL = ['install', '--prefer-offline', '--no-audit', '--no-fund'];

async function run(cwd: string, command: string, args: string[], settings = {}): Promise<string> {
  // Without what `npm test` and Vitest add, as in a user's shell.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|VITEST|NODE_(ENV|V8_COVERAGE))/.test(name));
  const env = { ...Object.fromEntries(inherited), ...settings };
  return (await promisify(execFile)(command, args, { cwd, env, maxBuffer: 1 << 26 })).stdout;
}

async function expectWorkingInstall(source: string): Promise<void> {
  const project = tempFolder();
  writeFileSync(join(project, 'package.json'), '{}');
  await run(project, 'npm', [...INSTALL, source]);

  const page = await serveHostilePage();
  const settings = { POSTERN_DATA_DIR: tempFolder(), POSTERN_ALLOW_HOSTS: page.host, POSTERN_PORT: '0' };
  const postern = (...args: string[]) => run(project, join(project, 'node_modules/.bin/postern'), args, settings);
  expectClean(await postern('fetch', page.url));
  expect(await postern('doctor')).toMatch(/ok +web UI/);
  const program = "import { sanitize } from 'postern'; console.log(sanitize('Plain.').content)";
  expect(await run(project, process.execPath, ['--input-type=module', '-e', program])).toBe('Plain.\n');
}

it('runs from a packed tarball, outside the checkout', { timeout: INSTALL_MS }, async () => {
  const folder = tempFolder();
  const name = (await run(ROOT, 'npm', ['pack', '--silent', '--pack-destination', folder])).trim();
  await expectWorkingInstall(join(folder, name));
});

describeWithProgram('an install from a git URL', ['git'], (git) => {
  it('builds itself and runs', { timeout: INSTALL_MS }, async () => {
    const repository = join(tempFolder(), 'postern');
    mkdirSync(repository);
    const sources = [
      '.gitignore',
      'package.json',
      'package-lock.json',
      'tsconfig.json',
      'models',
      'scripts',
      'src',
      'ui',
    ];
    for (const name of sources.filter((source) => existsSync(join(ROOT, source)))) {
      cpSync(join(ROOT, name), join(repository, name), { recursive: true });
    }
    const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
    for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'Sources']])
      await run(repository, git, args);
    await expectWorkingInstall(`git+${pathToFileURL(repository)}`);
  });
});
