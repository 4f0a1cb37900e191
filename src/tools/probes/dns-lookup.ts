import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import type { z } from 'zod';
import { fail, ok, type Result } from '../../base/failure.ts';
import { type dnsInput, RECORD_TYPES } from './arguments.ts';
import { caaQuestions, dmarcQuestions, dnsFindings } from './dns-findings.ts';
import { type DnsRecord, isConclusive, type Question } from './dns-output.ts';
import { queryDns } from './dns-query.ts';
import { domainInScope } from './domain-scope.ts';
import type { Probe, ProbeFinding } from './probe.ts';

export interface DnsLookup {
  domain: string;
  exists: boolean;
  records: DnsRecord[];
  /** Questions that the resolver failed on. Nothing is concluded from them. */
  unanswered: string[];
  findings: ProbeFinding[];
}

const DEFAULT_TYPES = RECORD_TYPES.filter((type) => type !== 'SRV');

function reverseName(address: string): string {
  const bytes = ipaddr.parse(address).toByteArray();
  if (bytes.length === 4) return `${bytes.reverse().join('.')}.in-addr.arpa`;
  return `${[...Buffer.from(bytes).toString('hex')].reverse().join('.')}.ip6.arpa`;
}

/** Mail and certificate policies belong to names on the internet, not to addresses, bare hosts or service names. */
const hasPolicies = (domain: string): boolean => isIP(domain) === 0 && /^[^_]+\.[^_]+$/.test(domain);

function questionsFor(domain: string, types: readonly string[]): Question[] {
  if (isIP(domain) !== 0) return [{ name: reverseName(domain), type: 'PTR' }];
  return [...new Set(types)].flatMap((type) => {
    const own = { name: domain, type };
    if (!hasPolicies(domain)) return own;
    if (type === 'CAA') return caaQuestions(domain);
    return type === 'TXT' ? [own, ...dmarcQuestions(domain)] : own;
  });
}

export async function dnsLookup(args: z.output<typeof dnsInput>, probe: Probe): Promise<Result<DnsLookup>> {
  const checked = await domainInScope(args.domain, probe);
  if (!checked.ok) return checked;
  const domain = checked.value;
  const questions = questionsFor(domain, args.types ?? DEFAULT_TYPES);
  probe.print(`Asking ${questions.length} questions about ${domain}`);
  const replies = await queryDns(questions, probe);
  if (!replies.ok) return replies;
  const answers = replies.value.filter(isConclusive);
  if (answers.length === 0) return fail('tool_execution', `The DNS resolver answered ${replies.value[0]?.status}.`);

  const unique = new Map(
    answers.flatMap((answer) => answer.records).map((one) => [`${one.name} ${one.type} ${one.value}`, one]),
  );
  for (const line of unique.keys()) probe.print(line);
  const exists = !answers.some(
    ({ name, status, records }) => name === questions[0]?.name && status === 'NXDOMAIN' && records.length === 0,
  );
  const unanswered = questions
    .filter(({ name, type }) => !answers.some((answer) => answer.name === name && answer.type === type))
    .map(({ name, type }) => `${name} ${type}`);
  const findings = exists && hasPolicies(domain) ? dnsFindings(domain, answers) : [];
  return ok({ domain, exists, records: [...unique.values()], unanswered, findings });
}
