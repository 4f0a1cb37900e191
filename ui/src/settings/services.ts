import { plural } from '../lib/format.ts';

export interface TestAnswer {
  models?: string[];
  results?: number;
}

/** An outside service that the owner sets up. Their routes share one shape. */
export interface Service {
  path: string;
  /** Completes "Disconnect …?" */
  name: string;
  model: 'required' | 'optional' | 'none';
  /** Words the answer of the connection test. Missing where there is no test. */
  verdict?(answer: TestAnswer, model: string | undefined): string;
}

export const MODEL: Service = {
  path: '/api/settings/model',
  name: 'the model',
  model: 'required',
  verdict({ models = [] }, model) {
    if (model) return `Connected, and ${model} answered.`;
    return models.length > 0
      ? `Connected. The provider offers ${plural(models.length, 'model')}.`
      : 'Connected. Enter a model’s name.';
  },
};

export const SEARCH: Service = {
  path: '/api/settings/search',
  name: 'search',
  model: 'none',
  verdict: ({ results = 0 }) => `Connected. A test search gave ${plural(results, 'result')}.`,
};

export const IMAGES: Service = { path: '/api/settings/image', name: 'images', model: 'optional' };
