import { ok } from '../../base/failure.ts';
import type { SanitizeOptions } from '../../sanitize/types.ts';
import type { DocumentRequest } from '../formats/read-document.ts';

/** What a worker can do. Each job loads its code on first use, takes plain data and gives a `Result`. */
export const JOBS = {
  readDocument: async (request: DocumentRequest) => (await import('../formats/read-document.ts')).readDocument(request),
  sanitize: async ({ text, options }: { text: string; options: SanitizeOptions }) =>
    ok((await import('../../sanitize/index.ts')).sanitize(text, options)),
};

export type JobName = keyof typeof JOBS;
export type JobInput<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type JobOutput<Name extends JobName> = Extract<Awaited<ReturnType<(typeof JOBS)[Name]>>, { ok: true }>['value'];
