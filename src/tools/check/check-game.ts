import { quoteJson } from '../../base/describe.js';
import { assertFunction, assertText, checkCount } from '../../base/guards.js';
import { randomInt } from '../../mechanics/random/draw.js';
import { createRandom } from '../../mechanics/random/seed.js';
import type { AnyGame, GameDefinition } from '../../protocol/game.js';
import { checkReplayOutline, createReplay, readRecord, verifyReplay } from '../../session/replay.js';
import { checkSeed, copyConfig } from '../../session/rules.js';
import type { Replay, TurnRecord } from '../../session/session.js';
import type { ConfigOption } from '../../session/start.js';
import { Ambient } from './ambient.js';
import { Budget } from './budget.js';
import { diagnose } from './diagnose.js';
import { GameCheckError } from './error.js';
import { examine, REPEATS_IF_SUSPECTED } from './examine.js';
import { guardGame } from './guard.js';
import { playAtRandom, type Player, playExactly } from './players.js';
import { shrink } from './shrink.js';
import { skim } from './skim.js';
import { type FailedTrial, hasFailed, type Subject, type Trial } from './trial.js';
import { causeOf } from './violation.js';

interface InvariantOption<State> {
  /** What must hold in every state, the first too. It fails by throwing or by returning `false`. It gets a copy. */
  invariant?: ((state: State) => boolean | void) | undefined;
}

/** Which random games to play. */
export type CheckGameOptions<Config, State> = ConfigOption<Config> &
  InvariantOption<State> & {
    /** Plays exactly this many games, with every check. Default: as many as about a second's work allows. */
    games?: number | undefined;
    /** The seed of the first game, from which the others' are drawn. Default 1. */
    seed?: number | undefined;
    /** Leaves an unfinished game after this many turns. Default 1,000. */
    maxTurns?: number | undefined;
    replay?: never;
  };

/** Which recorded game to follow. */
export interface CheckReplayOptions<State> extends InvariantOption<State> {
  /** From a `GameCheckError`, a playout or a host. Its digests and its game's version are ignored. */
  replay: Replay;
}

/** How much was played without a fault. */
export interface CheckGameResult {
  games: number;
  /** In all games together. */
  turns: number;
}

type Run = (subject: Subject, seed: number, player: Player) => Trial;

/** In the units of `Budget`. */
const EXAMINING_EFFORT = 3_000_000;
const SKIMMING_EFFORT = 20_000_000;

const TURNS_SHOWN = 12;

/**
 * Plays seeded random games, or follows a replay, and checks that the game is deterministic, survives saving, and can be
 * hosted. Throws a `GameCheckError`, with a short replay, at the first fault.
 *
 * @example
 * it('keeps the rules', () => void checkGame(game, { config, invariant: (state) => state.gold >= 0 }));
 */
export function checkGame<Config, State, Observation, Command>(
  game: GameDefinition<Config, State, Observation, Command>,
  options: CheckGameOptions<NoInfer<Config>, NoInfer<State>> | CheckReplayOptions<NoInfer<State>>,
): CheckGameResult;
/** The same with the defaults, for a game that needs no config. */
export function checkGame<State, Observation, Command>(
  game: GameDefinition<undefined, State, Observation, Command>,
): CheckGameResult;
export function checkGame(
  game: AnyGame,
  options: CheckGameOptions<unknown, unknown> | CheckReplayOptions<unknown> = {},
): CheckGameResult {
  assertText(game.id, 'game.id');
  assertText(game.version, 'game.version');
  const { invariant } = options;
  if (invariant !== undefined) assertFunction(invariant, 'checkGame invariant', 'it is given each state');
  const ambient = new Ambient();
  const subject = { game: guardGame(game, ambient), config: undefined, invariant, ambient, budget: new Budget() };
  return ambient.during(() =>
    'replay' in options ? checkReplay(subject, options.replay) : checkRandomGames(subject, options),
  );
}

function checkRandomGames(blank: Subject, options: CheckGameOptions<unknown, unknown>): CheckGameResult {
  const { games, maxTurns = 1000 } = options;
  if (games !== undefined) checkCount(games, 'checkGame games', 1);
  checkCount(maxTurns, 'checkGame maxTurns', 0);
  const subject = { ...blank, config: copyConfig(options.config) };
  const { game, budget } = subject;
  let seed = checkSeed(options.seed ?? 1);
  const seeds = createRandom(`s${seed}`);
  const result = { games: 0, turns: 0 };

  const mayPlay = (revision: number): boolean => revision < maxTurns && !budget.isSpent;
  const play = (run: Run): void => {
    const trial = run(subject, seed, playAtRandom(game, seed, mayPlay));
    if (hasFailed(trial)) throw report(subject, shrink(subject, diagnose(subject, trial)));
    result.games++;
    result.turns += trial.turns.length;
    // As wide as a host's seeds.
    seed = randomInt(seeds, 0, Number.MAX_SAFE_INTEGER);
  };

  if (games !== undefined) {
    while (result.games < games) play(examine);
    return result;
  }
  budget.open();
  budget.allow(EXAMINING_EFFORT);
  do play(examine);
  while (!budget.isSpent);
  budget.allow(SKIMMING_EFFORT);
  const quickly = skimThenExamine(subject);
  while (!budget.isSpent) play(quickly);
  return result;
}

/** Examines a game that fails, or that reads `Math.random` or the clock when none of the examined ones did. */
function skimThenExamine({ ambient, game }: Subject): Run {
  const readsAreRoutine = ambient.reads > 0;
  return (subject, seed, player) => {
    const readsBefore = ambient.reads;
    const skimmed = skim(subject, seed, player);
    if (!hasFailed(skimmed) && (readsAreRoutine || ambient.reads === readsBefore)) return skimmed;
    const examined = examine(subject, seed, playExactly(game, skimmed.turns));
    return hasFailed(examined) ? examined : skimmed;
  };
}

function checkReplay(blank: Subject, given: Replay): CheckGameResult {
  const { game } = blank;
  // A pinned replay outlives the fix that it led to, which changes the digests and may change the version.
  checkReplayOutline({ ...game, version: (given as Replay | undefined)?.version ?? game.version }, given);
  const turns = Array.from(given.turns, (turn, revision): TurnRecord => {
    const intents = readRecord(turn, revision);
    if (turn.voided === true) return { revision, intents, voided: true };
    return { revision, intents, ...(turn.defaulted && { defaulted: [...turn.defaulted] }) };
  });
  const subject = { ...blank, config: copyConfig(given.config) };
  const trial = examine(subject, checkSeed(given.seed), playExactly(game, turns), REPEATS_IF_SUSPECTED);
  if (hasFailed(trial)) throw report(subject, diagnose(subject, trial));
  if (trial.turns.length === turns.length) return { games: 1, turns: turns.length };
  const verdict = verifyReplay(game, { ...given, version: game.version, turns });
  throw new Error(
    `the replay no longer fits the game at turn ${trial.turns.length}${verdict.ok ? '' : `: ${verdict.reason}`}`,
  );
}

function report({ game, config }: Subject, { seed, turns, violation }: FailedTrial): GameCheckError {
  const replay = createReplay({ game: game.id, version: game.version, config, seed }, turns);
  const lines = [violation.message];
  if (violation.advice !== undefined) lines.push(violation.advice);
  if (turns.length > TURNS_SHOWN) lines.push("  ... the error's replay has the earlier turns");
  for (const { revision, intents, defaulted, voided } of turns.slice(-TURNS_SHOWN)) {
    const commands = intents.map(
      ({ participantId: seat, command }) =>
        `${seat} ${quoteJson(command)}${defaulted?.includes(seat) ? ' (default)' : ''}`,
    );
    lines.push(`  turn ${revision}: ${voided ? 'voided' : commands.join(', ')}`);
  }
  return new GameCheckError(violation.code, lines.join('\n'), replay, causeOf(violation));
}
