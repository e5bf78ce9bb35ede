import { describeValue } from '../../base/describe.js';
import { mustBe } from '../../base/guards.js';
import type { AnyGame } from '../../protocol/game.js';
import type { GameRegistry } from '../../protocol/registry.js';
import { SessionError } from '../../session/error.js';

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
