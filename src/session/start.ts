import { assertKnownOptions, assertText } from '../base/guards.js';
import { cloneJson } from '../base/json/clone.js';
import { assertGame, type GameDefinition } from '../protocol/game.js';
import { checkSeed, copyConfig, createState, readSeats } from './rules.js';
import { PLAIN_FORMAT, type Session } from './session.js';
import { checkState } from './step.js';

/** `config` may be left out if the game accepts `undefined`. */
export type ConfigOption<Config> = undefined extends Config ? { config?: Config } : { config: Config };

/** What a session starts from. Whoever knows the seed can foresee the dice, so keep it from the players. */
export type SessionOptions<Config> = { sessionId: string; seed: number } & ConfigOption<Config>;

/** A game at revision 0. Throws, naming the path, if its config, state or any seat's view is not fit to store or show. */
export function startSession<Config, State, Observation, Command, LegalCommand>(
  game: GameDefinition<Config, State, Observation, Command, LegalCommand>,
  options: SessionOptions<NoInfer<Config>>,
): Session<State, Command, Config> {
  assertGame(game);
  assertKnownOptions(options, 'startSession', ['sessionId', 'seed', 'config']);
  assertText(options.sessionId, 'sessionId');
  const seed = checkSeed(options.seed);
  const config = copyConfig(options.config as Config);
  const state = createState(game, config, seed);
  const session: Session = {
    format: PLAIN_FORMAT,
    sessionId: options.sessionId,
    game: game.id,
    version: game.version,
    seed,
    seats: readSeats(game, cloneJson(state)),
    revision: 0,
    voided: false,
    participants: [],
    receipts: [],
    state,
    ...(config === undefined ? {} : { config }),
  };
  return checkState(game, session).session as Session<State, Command, Config>;
}
