import { CATEGORIES, isCategory } from './categories.ts';

const PRIVATE_VALUES = new Map([
  ['EMAIL', 'an email address'],
  ['PHONE', 'a phone number'],
  ['SSN', 'a social security number'],
  ['CREDIT_CARD', 'a payment card number'],
  ['IBAN', 'a bank account number'],
  ['IP_ADDRESS', 'an IP address'],
  ['API_KEY', 'an API key or access token'],
  ['PRIVATE_KEY', 'a private key'],
  ['PASSWORD', 'a password'],
]);

/** One plain sentence that tells a person why a span with this finding's name was removed. */
export function describeFinding(name: string): string {
  if (isCategory(name)) return CATEGORIES[name];
  return `It looks like ${PRIVATE_VALUES.get(name) ?? 'private data'}, which is kept from the model.`;
}
