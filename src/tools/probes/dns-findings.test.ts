import { expect, it } from 'vitest';
import { dnsFindings } from './dns-findings.ts';

/** The titles of the findings about `www.site.test`, where these questions have these values. */
function titles(zone: Record<string, string[]>): string[] {
  const answers = Object.entries(zone).map(([question, values]) => {
    const [name = '', type = ''] = question.split(' ');
    return { name, type, status: 'NOERROR', records: values.map((value) => ({ name, type, value })) };
  });
  return dnsFindings('www.site.test', answers).map(({ title }) => title);
}

it.each([
  [['v=spf10 -all'], ['No SPF record']],
  [['v=spf1 -all', 'v=spf1 mx -all'], ['More than one SPF record']],
  [['V=SPF1 mx ALL'], ['SPF allows every sender']],
  [['v=spf1 mx ?all'], ['SPF does not reject other senders']],
  [['v=spf1 include:all.test'], ['SPF does not reject other senders']],
  [[`v=spf1 ${'include:a.test '.repeat(11)}-all`], ['SPF needs more than 10 lookups']],
  [['v=spf1 redirect=a.test', 'other'], []],
  [['v=spf1 mx ~all'], []],
])('judges the SPF %j', (records, expected) => expect(titles({ 'www.site.test TXT': records })).toEqual(expected));

it.each([
  [[], [], ['No DMARC record']],
  [['v=DMARC1; p=none'], ['v=DMARC1; p=reject'], ['DMARC is not enforced']],
  [[], ['v=DMARC1; p=reject; sp=none'], ['DMARC is not enforced']],
  [['v=DMARC1; sp=none; p=Reject'], [], []],
  [['v=DMARC1; p=quarantine; pct=20'], [], ['DMARC covers only part of the mail']],
  [['v=DMARC1; p=reject', 'v=DMARC1; p=none'], [], ['More than one DMARC record']],
])('judges the DMARC %j under %j', (own, parent, expected) => {
  expect(titles({ '_dmarc.www.site.test TXT': own, '_dmarc.site.test TXT': parent })).toEqual(expected);
});

it.each([
  [[], ['0 issue "ca.test"'], []],
  [['0 iodef "mailto:a@site.test"'], ['0 issue "ca.test"'], ['CAA does not limit who issues certificates']],
])('judges the CAA %j under %j', (own, parent, expected) => {
  expect(titles({ 'www.site.test CAA': own, 'site.test CAA': parent })).toEqual(expected);
});
