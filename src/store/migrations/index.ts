import type { SchemaModule } from 'kysely';
import { approvals } from './approvals.ts';
import { initial } from './initial.ts';
import { pins } from './pins.ts';

/** Applied in this order. A released migration is never changed or renamed: add another. */
export const MIGRATIONS: Record<string, (schema: SchemaModule) => Promise<void>> = {
  '001-initial': initial,
  '002-approvals': approvals,
  '003-pins': pins,
};
