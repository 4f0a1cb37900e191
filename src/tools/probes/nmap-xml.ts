import { DomUtils, parseDocument } from 'htmlparser2';

export interface OpenPort {
  port: number;
  /** Its usual use where `guessed`, else what answered. */
  service: string;
  guessed?: true;
  product?: string;
  version?: string;
  info?: string;
  tls?: true;
}

export interface Scan {
  /** How many ports were tried. */
  scanned: number;
  /** How many of them neither accepted nor refused. */
  filtered: number;
  open: OpenPort[];
}

type Parent = Parameters<typeof DomUtils.getElementsByTagName>[1];

const parse = (xml: string): Parent => parseDocument(xml, { xmlMode: true });
const all = (name: string, parent: Parent) => DomUtils.getElementsByTagName(name, parent);
const attributesOf = (name: string, parent: Parent): Partial<Record<string, string>> =>
  all(name, parent)[0]?.attribs ?? {};

function openPort(port: number, element: Parent): OpenPort {
  const {
    name = 'unknown',
    method,
    product,
    version,
    extrainfo,
    tunnel,
    servicefp = '',
  } = attributesOf('service', element);
  // nmap names no web server that it does not know, but keeps what it answered.
  const isWeb = /%r\(\w+,\w+,"HTTP\/1/.test(servicefp.replace(/\nSF:/g, ''));
  return {
    port,
    service: isWeb ? 'http' : name,
    ...(method !== 'probed' && !isWeb && { guessed: true }),
    ...(product && { product }),
    ...(version && { version }),
    ...(extrainfo && { info: extrainfo }),
    ...(tunnel === 'ssl' && { tls: true }),
  };
}

/** Undefined unless the XML is of a scan that ran to its end. */
export function readScan(xml: string): Scan | undefined {
  const document = parse(xml);
  if (attributesOf('finished', document).exit !== 'success' || all('ports', document).length === 0) return undefined;
  const inState = (state: string) => all('port', document).filter((one) => attributesOf('state', one).state === state);
  const unlisted = all('extraports', document).find(({ attribs }) => attribs.state === 'filtered');
  return {
    scanned: Number(attributesOf('scaninfo', document).numservices),
    filtered: inState('filtered').length + Number(unlisted?.attribs.count ?? 0),
    open: inState('open').map((element) => openPort(Number(element.attribs.portid), element)),
  };
}

/** What a line of the XML says about a scan that is under way. */
export function progressOf(line: string): string[] {
  const [element] = DomUtils.getElementsByTagName((name) => /^task(?:begin|progress)$/.test(name), parse(line));
  const { task, percent } = element?.attribs ?? {};
  return task === undefined || task === 'NSE' ? [] : [percent ? `${task}: ${percent}%` : task];
}

export function describePort({ port, service, guessed, product, version, tls }: OpenPort): string {
  const name = `${tls ? 'tls/' : ''}${service}${guessed ? '?' : ''}`;
  return [`${port}/tcp open`, name, product, version].filter(Boolean).join(' ');
}
