import { request, requestJson } from '../lib/api.ts';
import type { JobSettings } from '../lib/wire.ts';

export const SETTINGS_PATH = '/api/jobs/settings';

export function saveJobSettings(body: Partial<JobSettings>): Promise<Response> {
  return request(SETTINGS_PATH, { method: 'PUT', body });
}

/** Gives the server this browser's time zone if the user has none, so that "at 9am" means their 9am. */
export async function adoptTimeZone(): Promise<void> {
  if ((await requestJson<JobSettings>(SETTINGS_PATH)).timeZone !== null) return;
  await saveJobSettings({ timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone });
}
