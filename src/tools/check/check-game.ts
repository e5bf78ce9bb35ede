import { assertArray, assertFunction, assertKnownOptions, checkCount, mustBe } from '../../base/guards.js';
import type { RandomState } from '../../mechanics/random/state.js';
import { type AnyGame, assertGame, type GameDefinition } from '../../protocol/game.js';
import { checkReplayOutline, readRecord, verifyReplay } from '../../session/replay.js';
import { checkSeed, copyConfig } from '../../session/rules.js';
import type { Replay, TurnRecord } from '../../session/session.js';
import type { ConfigOption } from '../../session/start.js';
import { readStoredIntent } from '../../session/stored.js';
import { Ambient } from './ambient.js';
import { Budget } from './budget.js';
import { diagnose } from './diagnose.js';
import { CLOSE, examine } from './examine.js';
import { guardGame } from './guard.js';
import { playExactly } from './players.js';
import { report } from './report.js';
import { search } from './search.js';
import { type CheckGameResult, hasFailed, type Subject } from './trial.js';

const IGNORABLE = ['illegal_accepted', 'leaks_seed'] as const;

const OPTIONS = ['config', 'games', 'effort', 'seed', 'maxTurns', 'replay', 'invariant', 'changeSecrets', 'ignore'];

/** A method, so that `seat` may be declared as the game's own union of seats, as in its rules. */
interface SecretChanger<State> {
  change(this: void, state: State, seat: string, random: RandomState): State | void;
}

/** What is checked. */
interface LawOptions<State> {
  /** What must hold in every state, in any order. It fails by throwing or by returning `false`. It gets a copy. */
  invariant?: ((state: State) => boolean | void) | undefined;
  /** Alters what this seat must not know yet, in a copy or by returning another state. Its view must stay the same. */
  changeSecrets?: SecretChanger<State>['change'] | undefined;
  /** Laws that this game breaks on purpose. */
  ignore?: readonly (typeof IGNORABLE)[number][] | undefined;
}

/** Which random games to play. */
export type CheckGameOptions<Config, State> = ConfigOption<Config> &
  LawOptions<State> & {
    /** Plays exactly this many fresh games, with every check, and does not explore. */
    games?: number | undefined;
    /** Multiplies the default work, which takes about two seconds, and its cap. Default 1. */
    effort?: number | undefined;
    /** The seed of the first game, from which the others' are drawn. Default 1. */
    seed?: number | undefined;
    /** Leaves an unfinished game after this many turns. Default 1,000. */
    maxTurns?: number | undefined;
    /** If there is one, it is followed instead. */
    replay?: Replay | undefined;
  };

/** Which recorded game to follow. */
export interface CheckReplayOptions<State> extends LawOptions<State> {
  /** From a `GameCheckError`, a playout or a host. Its digests and its game's version are ignored. */
  replay: Replay;
}

/**
 * Plays seeded random games and explores, or follows a replay, and checks that the game is deterministic, survives
 * saving, and can be hosted. Throws a `GameCheckError`, with a short replay, at the first fault.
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
export function checkGame(game: AnyGame, options: CheckGameOptions<unknown, unknown> = {}): CheckGameResult {
  assertGame(game);
  assertKnownOptions(options, 'checkGame', OPTIONS);
  const { games, effort = 1, maxTurns = 1000, replay } = options;
  if (games !== undefined) checkCount(games, 'checkGame games', 1);
  checkCount(maxTurns, 'checkGame maxTurns', 0);
  if (!(Number.isFinite(effort) && effort > 0)) {
    throw new RangeError(mustBe('checkGame effort', 'a finite number above 0', effort));
  }
  const seed = checkSeed(options.seed ?? 1);
  const subject = subjectOf(game, options);
  return subject.ambient.during(() => {
    if (replay !== undefined) return checkReplay(subject, replay);
    const result = search(subject, { seed, games, effort, maxTurns });
    const { secrets } = subject;
    if (!secrets || secrets.hasChanged) return result;
    throw new Error(`checkGame changeSecrets changed nothing in ${secrets.calls} calls, so it could not find a leak`);
  });
}

function subjectOf(game: AnyGame, options: CheckGameOptions<unknown, unknown>): Subject {
  const { invariant, changeSecrets: change, ignore = [] } = options;
  if (invariant !== undefined) assertFunction(invariant, 'checkGame invariant', 'it is given each state');
  if (change !== undefined) assertFunction(change, 'checkGame changeSecrets', 'it is given a state and a seat');
  assertArray(ignore, 'checkGame ignore');
  for (const [index, code] of ignore.entries()) {
    if (IGNORABLE.includes(code)) continue;
    throw new TypeError(mustBe(`checkGame ignore[${index}]`, `"${IGNORABLE.join('" or "')}"`, code));
  }
  const ambient = new Ambient();
  const secrets = change && { change, calls: 0, hasChanged: false };
  const config = copyConfig(options.config);
  return { game: guardGame(game, ambient), config, invariant, secrets, ignore, ambient, budget: new Budget() };
}

function checkReplay(blank: Subject, given: Replay): CheckGameResult {
  const { game } = blank;
  // A pinned replay outlives the fix that it led to, which changes the digests and may change the version.
  checkReplayOutline({ ...game, version: (given as Replay | null)?.version ?? game.version }, given);
  const turns = Array.from(given.turns, copyWithoutDigest);
  const subject = { ...blank, config: copyConfig(given.config) };
  const trial = examine(subject, { seed: checkSeed(given.seed) }, playExactly(game, turns), CLOSE);
  if (hasFailed(trial)) throw report(subject, diagnose(subject, trial));
  if (trial.turns.length === turns.length) {
    return { games: 1, turns: turns.length, examined: 1, finished: Number(trial.isOver), cutShort: false };
  }
  const verdict = verifyReplay(game, { ...given, version: game.version, turns });
  throw new Error(
    `the replay no longer fits the game at turn ${trial.turns.length}${verdict.ok ? '' : `: ${verdict.reason}`}`,
  );
}

function copyWithoutDigest(turn: TurnRecord, revision: number): TurnRecord {
  const intents = readRecord(turn, revision);
  const { interrupt, defaulted, dropped, voided } = turn;
  if (voided === true) return { revision, intents: [], voided };
  return {
    revision,
    ...(interrupt && { interrupt: readStoredIntent(interrupt) }),
    intents,
    ...(defaulted && { defaulted: [...defaulted] }),
    ...(dropped && { dropped: [...dropped] }),
  };
}
