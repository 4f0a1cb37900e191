import { type Answer, isConclusive, type Question } from './dns-output.ts';
import { withParents } from './domain-scope.ts';
import type { ProbeFinding } from './probe.ts';

/** A question's values. Undefined if it was not asked or not answered, for then nothing can be called missing. */
type ValuesOf = (question: Question) => string[] | undefined;

const MAX_SPF_LOOKUPS = 10;
const SPF_LOOKUP = /^[-+?~]?(?:a|mx|ptr|include|exists)(?:[:/]|$)|^redirect=/;
const FORGEABLE = 'Receivers are not told to refuse mail that is forged in the name of this domain.';

export const dmarcQuestions = (domain: string): Question[] =>
  withParents(domain).map((name) => ({ name: `_dmarc.${name}`, type: 'TXT' }));
export const caaQuestions = (domain: string): Question[] => withParents(domain).map((name) => ({ name, type: 'CAA' }));

function finder(evidence: string) {
  return (severity: ProbeFinding['severity'], title: string, description: string, remediation: string) => [
    { title, severity, description, remediation, evidence },
  ];
}

function spfFindings(domain: string, valuesOf: ValuesOf): ProbeFinding[] {
  const records = valuesOf({ name: domain, type: 'TXT' })?.filter((text) => /^v=spf1(?:\s|$)/i.test(text));
  if (!records) return [];
  const found = finder(records.join('\n') || `No TXT record of ${domain} starts with v=spf1.`);
  const [record] = records;
  if (record === undefined) {
    const fix = 'List the senders, as in the TXT record "v=spf1 mx -all", or publish "v=spf1 -all" if there are none.';
    return found('medium', 'No SPF record', 'Nothing says which servers may send mail for this domain.', fix);
  }
  const broken = 'Receivers treat this as an error, so SPF protects nothing.';
  if (records.length > 1) return found('medium', 'More than one SPF record', broken, 'Merge them into one.');

  const terms = record.toLowerCase().split(/\s+/);
  const last = terms.find((term) => /^[-+?~]?all$/.test(term));
  const endIt = 'End the record with -all, or with ~all while you test.';
  if (last === 'all' || last === '+all') {
    return found('high', 'SPF allows every sender', 'Mail from any server passes as this domain.', endIt);
  }
  if (terms.filter((term) => SPF_LOOKUP.test(term)).length > MAX_SPF_LOOKUPS) {
    const fix = 'Remove includes that you no longer use, or put ip4: and ip6: in their place.';
    return found('medium', `SPF needs more than ${MAX_SPF_LOOKUPS} lookups`, broken, fix);
  }
  const isNeutral = last === undefined ? !terms.some((term) => term.startsWith('redirect=')) : last === '?all';
  return isNeutral ? found('medium', 'SPF does not reject other senders', FORGEABLE, endIt) : [];
}

/** The values at the nearest name that has any: none if no name has, undefined if a nearer one gave no answer. */
function nearest(questions: Question[], valuesOf: ValuesOf): { values: string[]; inherited: boolean } | undefined {
  for (const [index, question] of questions.entries()) {
    const values = valuesOf(question);
    if (values?.length !== 0) return values && { values, inherited: index > 0 };
  }
  return { values: [], inherited: false };
}

function dmarcFindings(domain: string, valuesOf: ValuesOf): ProbeFinding[] {
  const policy = nearest(dmarcQuestions(domain), (question) =>
    valuesOf(question)?.filter((text) => /^v\s*=\s*DMARC1\s*(?:;|$)/.test(text)),
  );
  if (!policy) return [];
  const { values, inherited } = policy;
  const found = finder(values.join('\n') || `No TXT record of _dmarc.${domain} starts with v=DMARC1.`);
  const fix = `Publish one TXT record "v=DMARC1; p=reject" at _dmarc.${domain}, once your own mail passes SPF or DKIM.`;
  if (values.length === 0) return found('medium', 'No DMARC record', FORGEABLE, fix);
  if (values.length > 1) return found('medium', 'More than one DMARC record', 'Receivers ignore them all.', fix);

  const tag = (name: string) => new RegExp(`;\\s*${name}\\s*=\\s*(\\w+)`).exec(values.join().toLowerCase())?.[1];
  const action = (inherited ? tag('sp') : undefined) ?? tag('p');
  if (action !== 'reject' && action !== 'quarantine') return found('low', 'DMARC is not enforced', FORGEABLE, fix);
  if (Number(tag('pct') ?? 100) >= 100) return [];
  return found('low', 'DMARC covers only part of the mail', 'The rest is treated more leniently.', 'Remove pct.');
}

function caaFindings(domain: string, valuesOf: ValuesOf): ProbeFinding[] {
  const values = nearest(caaQuestions(domain), valuesOf)?.values;
  if (!values || values.some((value) => /^\d+ issue /i.test(value))) return [];
  return finder(values.join('\n') || `No CAA record at ${domain} or above it.`)(
    'low',
    values.length === 0 ? 'No CAA record' : 'CAA does not limit who issues certificates',
    'Any certificate authority may issue a certificate for this name.',
    `Name the one that you use, as in: ${domain}. CAA 0 issue "letsencrypt.org"`,
  );
}

export function dnsFindings(domain: string, answers: readonly Answer[]): ProbeFinding[] {
  const valuesOf: ValuesOf = ({ name, type }) =>
    answers
      .find((answer) => answer.name === name && answer.type === type && isConclusive(answer))
      ?.records.flatMap((record) => (record.type === type ? record.value : []));
  return [spfFindings, dmarcFindings, caaFindings].flatMap((check) => check(domain, valuesOf));
}
