export interface Question {
  name: string;
  type: string;
}

export interface DnsRecord extends Question {
  /** In seconds. nslookup gives none. */
  ttl?: number;
  value: string;
}

export interface Answer extends Question {
  /** NOERROR, NXDOMAIN, SERVFAIL and so on. */
  status: string;
  records: DnsRecord[];
}

const plainName = (name: string): string => name.toLowerCase().replace(/\.$/, '');

/** A TXT record is printed as quoted pieces, with `\DDD` for each byte that is not printable ASCII. */
function plainValue(type: string, printed: string): string {
  if (type !== 'TXT') return printed;
  const bytes = [...printed.matchAll(/"((?:[^"\\]|\\.)*)"/g)]
    .map(([, piece]) => piece)
    .join('')
    .replace(/\\(\d{3}|.)/g, (_, code: string) => (code.length === 3 ? String.fromCharCode(Number(code)) : code));
  return Buffer.from(bytes, 'latin1').toString();
}

export function readDig(output: string): Answer[] {
  return output.split(/^;; ->>HEADER<<-/m).flatMap((block) => {
    const status = /^ opcode: \w+, status: (\w+)/.exec(block)?.[1];
    const [, asked, askedType] = /^;([^\s;]+)\s+IN\s+(\S+)$/m.exec(block) ?? [];
    if (!status || !asked || !askedType) return [];
    const records = [...block.matchAll(/^([^\s;]\S*)\s+(\d+)\s+IN\s+(\S+)\s+(.*)$/gm)].map(
      ([, name = '', ttl, type = '', value = '']) => ({
        name: plainName(name),
        type,
        ttl: Number(ttl),
        value: plainValue(type, value),
      }),
    );
    return { name: plainName(asked), type: askedType, status, records };
  });
}

export function readNslookup(question: Question, output: string): Answer[] {
  const [head = '', ...rest] = output.split('\n\n');
  if (!/^Server:/m.test(head)) return [];
  const body = (rest.join('\n').split(/^Authoritative answers can be found from:/m)[0] ?? '')
    .replace(/^Name:\s+(\S+)\nAddress:/gm, '$1\taddress =')
    .replace(/\n\torigin =/g, '\torigin =')
    .replace(/\n\t[a-z ]+ =/g, '');
  const records = [...body.matchAll(/^(\S+)\t([\w ]+) = (.*)$/gm)].map(([, name = '', label, value = '']) => {
    const type = label === 'canonical name' ? 'CNAME' : question.type;
    return { name: plainName(name), type, value: plainValue(type, value) };
  });
  return [{ ...question, status: /^\*\* server can't find .*: (\w+)$/m.exec(body)?.[1] ?? 'NOERROR', records }];
}

/** Whether the answer says what exists, as opposed to a resolver's failure. */
export function isConclusive({ status }: Answer): boolean {
  return status === 'NOERROR' || status === 'NXDOMAIN';
}
