import { assertKnownOptions, checkCount, mustBe } from '../../../base/guards.js';
import type { ListOptions } from '../../stores/store.js';

const FIELD_TYPES = {
  game: 'string',
  version: 'string',
  seat: 'string',
  awaiting: 'string',
  over: 'boolean',
  after: 'string',
  limit: 'number',
} as const satisfies Record<keyof ListOptions, string>;

/** The options, with their defaults. */
export function readListOptions(options: ListOptions): ListOptions & { after: string; limit: number } {
  assertKnownOptions(options, 'host.list', Object.keys(FIELD_TYPES));
  for (const [name, type] of Object.entries(FIELD_TYPES)) {
    const value = options[name as keyof ListOptions];
    if (value !== undefined && typeof value !== type) throw new TypeError(mustBe(name, `a ${type}`, value));
  }
  const { after = '', limit = 100 } = options;
  return { ...options, after, limit: checkCount(limit, 'limit', 1, 1000) };
}
