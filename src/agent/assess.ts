import { isIP } from 'node:net';
import { type Failure, fail, ok, type Result } from '../base/failure.ts';
import { shorten } from '../base/text.ts';
import type { CallResult } from '../gate/types.ts';
import { type HeaderGrade, REDIRECT_NOT_CHECKED } from '../scan/headers/describe.ts';
import type { SiteFinding } from '../scan/report/finding.ts';
import type { ReportInput } from '../scan/report/report.ts';
import { endpointOf, parseWebUrl } from '../web/web-url.ts';

export type StepEvent = { step: string } & (
  | { state: 'started' }
  | { state: 'done'; findings: number; durationMs: number }
  | { state: 'not checked'; reason: string }
);

export interface Assessor {
  /** Sends a call through the gate. */
  call(tool: string, args: object): Promise<CallResult>;
  onStep(event: StepEvent): void;
}

/** The result of `analyze_headers`. */
export type SiteHeaders = HeaderGrade & { url: string; status?: number };

interface Findings {
  findings: SiteFinding[];
}

const STEPS = {
  headers: 'Security headers',
  redirect: 'Redirect to HTTPS',
  tls: 'TLS',
  dns: 'DNS',
  registration: 'Domain registration',
  ports: 'Open ports',
};

function redirectFindings({ url, status }: { url: string; status: number }): SiteFinding[] {
  if (url.startsWith('https:')) return [];
  return [
    {
      id: 'no-https-redirect',
      title: 'Plain HTTP does not redirect to HTTPS',
      severity: 'medium',
      description: 'A visitor who types the bare name stays on a connection that others can read and change.',
      remediation: 'In the server block of nginx for port 80, set `return 301 https://$host$request_uri;`.',
      evidence: `${shorten(url, 200)} answered with status ${status}.`,
    },
  ];
}

function summarize(headers: SiteHeaders | undefined, checked: readonly string[]): string {
  const grade =
    headers && `The headers of ${shorten(headers.url, 200)} (status ${headers.status}) get ${headers.grade}`;
  return [grade && `${grade}, with a score of ${headers.score}.`, `Checked: ${checked.join(', ')}.`].join(' ').trim();
}

function createSteps({ call, onStep }: Assessor) {
  const gathered = { findings: [] as SiteFinding[], checked: [] as string[], notChecked: [] as string[] };
  const failures: Failure[] = [];

  function leaveOut(step: string, reason: string): undefined {
    gathered.notChecked.push(`${step}: ${reason}`);
    onStep({ step, state: 'not checked', reason });
  }

  async function take<Value = Findings>(
    step: string,
    [tool, args]: [string, object],
    findingsOf: (value: Value) => SiteFinding[] = (value) => (value as Findings).findings,
  ): Promise<Value | undefined> {
    onStep({ step, state: 'started' });
    const result = await call(tool, args);
    if (!result.ok) {
      failures.push(result.error);
      return leaveOut(step, result.error.message);
    }
    const found = findingsOf(result.value as Value);
    gathered.findings.push(...found);
    gathered.checked.push(step);
    onStep({ step, state: 'done', findings: found.length, durationMs: result.durationMs });
    return result.value as Value;
  }

  return { gathered, failures, leaveOut, take };
}

/**
 * The standard review, with no model. A step that fails or is refused is listed as not checked; if all do, so does
 * the review. Only the host of `address` is probed, wherever the site redirects.
 */
export async function assess(address: string, assessor: Assessor): Promise<Result<ReportInput>> {
  const parsed = parseWebUrl(address);
  if (!parsed.ok) return parsed;
  const url = parsed.value;
  const { host } = endpointOf(url);
  const { gathered, failures, leaveOut, take } = createSteps(assessor);

  const headers = await take<SiteHeaders>(STEPS.headers, ['analyze_headers', { url: url.href }]);
  const hasPlainTwin = url.protocol === 'https:' && url.port === '';
  if (hasPlainTwin) {
    const plain = { url: `http://${url.host}/`, method: 'HEAD' };
    await take(STEPS.redirect, ['web_request', plain], redirectFindings);
  }

  const landed = URL.parse(headers?.url ?? '');
  const secure = [url, landed].find((each) => each?.protocol === 'https:' && each.hostname === url.hostname);
  if (secure) await take(STEPS.tls, ['check_tls', endpointOf(secure)]);
  else leaveOut(STEPS.tls, 'The site is not served over HTTPS on this host.');

  if (isIP(host) === 0 && host.includes('.')) {
    await take(STEPS.dns, ['dns_lookup', { domain: host }]);
    await take(STEPS.registration, ['whois', { domain: host.replace(/^www\.(?=.+\.)/, '') }]);
  } else leaveOut(`${STEPS.dns} and registration`, 'The host is not a domain name.');
  await take(STEPS.ports, ['port_scan', { host }]);

  const { findings, checked, notChecked } = gathered;
  const [first] = failures;
  if (first && checked.length === 0) return fail(first.type, `Nothing could be checked. ${first.message}`);
  const triedHttp = url.protocol === 'http:' || hasPlainTwin;
  const beyondHeaders = (headers?.notChecked ?? []).filter((item) => item !== REDIRECT_NOT_CHECKED || !triedHttp);
  const summary = summarize(headers, checked);
  return ok({ site: url.href, summary, findings, notChecked: [...notChecked, ...beyondHeaders] });
}
