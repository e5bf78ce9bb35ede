/** Finds a registered game and starts it. What the caller got wrong is a refusal. */
import { describeError, describeValue } from '../../base/describe.js';
import { dismissPromise, mustBe } from '../../base/guards.js';
import type { AnyGame } from '../../protocol/game.js';
import type { GameRegistry } from '../../protocol/registry.js';
import { SessionError } from '../../session/error.js';
import { checkSeed, copyConfig } from '../../session/rules.js';
import type { Session } from '../../session/session.js';
import { startSession } from '../../session/start.js';

/** The registered rules of this version of a game. Throws `unknown_game`, and says what was probably meant. */
export function gameOf(registry: GameRegistry, id: string, version: string): AnyGame {
  const game = registry.get(id, version);
  if (game !== undefined) return game;
  const others = registry.list().flatMap((known) => (known.id === id ? [describeValue(known.version)] : []));
  let message = `game ${describeValue(id)} version ${describeValue(version)} is not registered`;
  if (others.length > 0) message += `; the registry has ${others.join(', ')}`;
  if (typeof id === 'object') message = mustBe('game', 'the id of a registered game', id);
  throw new SessionError('unknown_game', message);
}

/** `startSession`, but what is wrong with the config is a refusal. Any other error is a fault in the rules. */
export function startOrRefuse(game: AnyGame, sessionId: string, config: unknown, seed: number): Session {
  checkSeed(seed);
  try {
    return startSession(game, { sessionId, config, seed });
  } catch (error) {
    checkConfig(game, config, seed);
    throw error;
  }
}

function checkConfig(game: AnyGame, config: unknown, seed: number): void {
  let copy: unknown;
  try {
    copy = copyConfig(config);
  } catch (cause) {
    throw new SessionError('invalid_config', describeError(cause), { cause });
  }
  try {
    dismissPromise(game.create(copy, seed));
  } catch (cause) {
    throw new SessionError('invalid_config', `game ${describeValue(game.id)} cannot start from this config`, { cause });
  }
}

export function randomSeed(): number {
  return Number(crypto.getRandomValues(new BigUint64Array(1))[0]! >> 11n);
}
