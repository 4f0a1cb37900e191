import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { describeWithProgram } from './support/programs.ts';
import { makeTrustedCertificate, soundSite, startSite, startTlsSite } from './support/review-sites.ts';
import { testCli } from './support/test-cli.ts';

describe('postern headers', () => {
  it('prints the grade with each fault and its fix', async () => {
    const site = await startSite();
    const { code, stdout } = await testCli({ POSTERN_SCOPE: site.host }).run(['headers', site.url]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^F \(score 0\).*X-Powered-By: PHP\/5\.2\.4\n +Fix: Remove.*Not checked:/s);
  });

  it('fails below --min-grade', async () => {
    const site = await startSite(soundSite);
    const cli = testCli({ POSTERN_ALLOW_HOSTS: site.host });
    const atLeast = (grade: string) => cli.run(['headers', site.url, '--json', '--min-grade', grade]);
    const [met, missed] = [await atLeast('b+'), await atLeast('A-')];
    expect([met.code, missed.code, (await atLeast('E')).code]).toEqual([0, 1, 2]);
    expect(JSON.parse(missed.stdout)).toMatchObject({ grade: 'B+' });
    expect(missed.stderr).toContain('B+ is below A-');
  });
});

describe('postern assess', () => {
  /** The site is readable, and outside the scope. */
  async function setUp() {
    const site = await startSite();
    const cli = testCli({ POSTERN_ALLOW_HOSTS: site.host });
    return { cli, assess: (...flags: string[]) => cli.run(['assess', site.url, ...flags]) };
  }

  it('shows its progress, writes the report, and lists what the scope rules out', async () => {
    const { cli, assess } = await setUp();
    const { code, stdout, stderr } = await assess();
    expect(code).toBe(0);
    expect(stderr).toMatch(/Security headers: \d+ findings.*Open ports: not checked.*1 critical/s);
    expect(readFileSync(stdout.trim(), 'utf8')).toMatch(
      /get F.*CORS admits any origin.*Open ports: .*POSTERN\\_SCOPE/s,
    );
    expect((await cli.run(['audit'])).stdout).toMatch(/analyze_headers/);
  });

  it('writes to a named file or to stdout', async () => {
    const { cli, assess } = await setUp();
    await assess('--format', 'sarif', '-o', 'out.sarif');
    expect(JSON.parse(readFileSync(join(cli.cwd, 'out.sarif'), 'utf8')).version).toBe('2.1.0');
    expect((await assess('--format', 'html', '-o', '-')).stdout).toMatch(/^<!doctype html>/);
    expect(JSON.parse((await assess('--json')).stdout)).toMatchObject({ format: 'markdown', counts: { critical: 1 } });
  });

  it('prints a report that it cannot write', async () => {
    const { code, stdout, stderr } = await (await setUp()).assess('-o', 'missing/out.md');
    expect([code, stderr, stdout]).toEqual([
      1,
      expect.stringContaining('ENOENT'),
      expect.stringMatching(/^# Security/),
    ]);
  });

  it('stops on Ctrl-C, and starts no further step', async () => {
    const site = await startSite(() => running.interrupt());
    const running = testCli({ POSTERN_SCOPE: site.host }).start(['assess', site.url]);
    expect(await running.exit).toBe(1);
    expect(running.output.stderr).toMatch(/Open ports: not checked. The request was stopped/);
  });

  it('writes no report when nothing could be checked', async () => {
    const site = await startSite();
    const { code, stdout, stderr } = await testCli().run(['assess', site.url]);
    expect([code, stdout, stderr]).toEqual([1, '', expect.stringContaining('Nothing could be checked')]);
    expect(site.requests).not.toHaveBeenCalled();
  });
});

describeWithProgram('postern assess in the scope', ['nmap'], () => {
  it("checks a sound site's headers, TLS and ports, and finds nothing", async () => {
    const site = await startTlsSite(makeTrustedCertificate());
    const cli = testCli({ POSTERN_SCOPE: site.host });
    const report = JSON.parse((await cli.run(['assess', site.url, '--format', 'json', '-o', '-'])).stdout);
    expect(report.summary).toMatch(/get A\+.*Checked: Security headers, TLS, Open ports/);
    expect(report.findings).toEqual([]);
  });
});
