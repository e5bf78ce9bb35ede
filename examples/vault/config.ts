import { isParticipantId } from 'quiesce';
import { levels, miswired, type Level } from './levels.js';

export interface Config {
  /** A level's id. Default: the first level. */
  level?: string;
  /** One or two seat names; the first plays `@1`. Default: `['red', 'blue']`. */
  seats?: readonly string[];
}

/** A host passes on whatever a client sent, so nothing about `config` is taken on trust. */
export function readConfig(config: unknown = {}): { level: Level; seats: readonly string[] } {
  if (typeof config !== 'object' || config === null || Array.isArray(config)) {
    throw new TypeError('vault config must be an object, such as { "level": "foyer", "seats": ["red", "blue"] }');
  }
  const { level: id = levels[0]!.id, seats = ['red', 'blue'], ...others } = config as Config;
  const [stray] = Object.keys(others);
  if (stray !== undefined) {
    throw new TypeError(`vault config has no field ${JSON.stringify(stray.slice(0, 40))}; use "level" and "seats"`);
  }
  const known = [...levels, miswired];
  const level = known.find((each) => each.id === id);
  if (level === undefined) {
    throw new TypeError(`vault config.level must be one of ${known.map((each) => each.id).join(', ')}`);
  }
  if (!isSeatList(seats)) {
    throw new TypeError('vault config.seats must be a list of one or two different participant ids, such as ["red"]');
  }
  return { level, seats };
}

function isSeatList(seats: unknown): boolean {
  if (!Array.isArray(seats) || seats.length < 1 || seats.length > 2) return false;
  return seats[0] !== seats[1] && seats.every(isParticipantId);
}
