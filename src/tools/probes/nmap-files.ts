import { readFile } from 'node:fs/promises';

const DATA_FOLDERS = ['/usr/share/nmap', '/usr/local/share/nmap', '/opt/homebrew/share/nmap'];
const PROBES = 'nmap-service-probes';
const WAIT_MS = 1000;

/**
 * nmap waits 6 s for a greeting that no web server sends, and 5 s for each answer. This has it wait `WAIT_MS`, and keeps
 * its probe of blank lines, which web servers ignore too, for the ports that are known to want it.
 */
function withShortWaits(probes: string): string {
  return probes
    .replace(/^(Probe TCP GenericLines .*?^rarity) \d/ms, '$1 9')
    .replace(/^(?:totalwaitms|tcpwrappedms) .*\n/gm, '')
    .replace(/^Probe .*\n/gm, `$&totalwaitms ${WAIT_MS}\ntcpwrappedms ${WAIT_MS / 2}\n`);
}

/** Files that take the place of nmap's own in a version scan. */
export async function nmapFiles(): Promise<Record<string, string>> {
  const reads = DATA_FOLDERS.map((folder) => readFile(`${folder}/${PROBES}`, 'utf8'));
  const probes = await Promise.any(reads).catch(() => undefined);
  // A version scan runs the scripts of the "version" category unasked, unless the index of scripts is empty.
  return { 'scripts/script.db': '', ...(probes && { [PROBES]: withShortWaits(probes) }) };
}
