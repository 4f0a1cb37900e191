import { APICallError } from '@ai-sdk/provider';
import { type Failed, fail } from '../base/failure.ts';
import { mask } from '../log/mask.ts';

/** What to tell a person about an HTTP status from the model's provider. Its body is never passed on. */
export function statusFailure(status: number, cause?: unknown): Failed {
  const final = (message: string) => fail('tool_execution', message, { status: 502, retryable: false, cause });
  if (status === 401 || status === 403) return final('The model provider refused the key. Check it in the settings.');
  if (status === 402) return final('The model provider wants payment. Check the balance of its account.');
  if (status === 404) return final('The model provider knows no such model or address. Check both in the settings.');
  if (status === 429)
    return fail('rate_limit', 'The model provider is limiting requests. Try again shortly.', { cause });
  if (status >= 400 && status < 500) {
    return final(
      `The model provider refused the request (HTTP ${status}). Check the model's name, or start a new chat if this one is very long.`,
    );
  }
  return fail('tool_execution', `The model provider failed (HTTP ${status}). Try again.`, { status: 502, cause });
}

/** A provider may echo the key in an error, so the cause is masked with it before it can reach the log. */
export function modelFailure(error: unknown, phase: 'connect' | 'stream', key: string | undefined): Failed {
  const cause = mask(error, key ? [key] : []);
  const status = APICallError.isInstance(error) ? error.statusCode : undefined;
  if (status !== undefined && status >= 300) return statusFailure(status, cause);
  const message =
    phase === 'connect'
      ? 'The model provider could not be reached. Check that it is running and that its address is right.'
      : "The model's reply broke off. Try again.";
  return fail('tool_execution', message, { status: 502, cause });
}
