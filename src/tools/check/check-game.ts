import { describeError, describeValue } from '../../base/describe.js';
import {
  assertArray,
  assertFunction,
  assertKnownOptions,
  assertRecord,
  checkCount,
  mustBe,
} from '../../base/guards.js';
import type { RandomState } from '../../mechanics/random/state.js';
import { type AnyGame, assertGame, type GameDefinition } from '../../protocol/game.js';
import { createReplay } from '../../session/replay.js';
import { checkSeed, copyConfig } from '../../session/rules.js';
import type { Replay } from '../../session/session.js';
import type { ConfigOption } from '../../session/start.js';
import { wrapRules } from '../direct/calls.js';
import { Budget } from './budget.js';
import { Conditions } from './conditions.js';
import { GameCheckError, report } from './error.js';
import { Ambient } from './machines/ambient.js';
import { checkReplay } from './pinned.js';
import { Portability } from './portability.js';
import { search } from './search.js';
import type { CheckGameResult, Subject } from './subject.js';
import { Violation } from './violation.js';

const IGNORABLE = ['illegal_accepted', 'leaks_seed', 'not_portable'] as const;

const OPTIONS = [
  'config',
  'games',
  'effort',
  'seed',
  'maxTurns',
  'replay',
  'invariant',
  'sometimes',
  'changeSecrets',
  'ignore',
];

/** What is checked. */
interface LawOptions<State, Name extends string> {
  /** What must hold in every state, in any order. It fails by throwing or by returning `false`. */
  invariant?: ((state: State) => boolean | void) | undefined;
  /** By name, what must hold in at least one state, such as that the deck has run out. */
  sometimes?: Record<Name, (state: State) => boolean> | undefined;
  /** Alters what this seat must not know yet, in a copy or by returning another state. Its view must stay the same. */
  changeSecrets?: SecretChanger<State>['change'] | undefined;
  /** Laws that this game breaks on purpose. */
  ignore?: readonly (typeof IGNORABLE)[number][] | undefined;
}

/** A method, so that `seat` may be declared as the game's own union of seats, as in its rules. */
interface SecretChanger<State> {
  change(this: void, state: State, seat: string, random: RandomState): State | void;
}

/** Which random games to play. */
export type CheckGameOptions<Config, State, Name extends string = string> = ConfigOption<Config> &
  LawOptions<State, Name> & {
    /** Plays exactly this many fresh games, with every check, and does not explore. */
    games?: number | undefined;
    /** Multiplies the default work, which takes a few seconds with ordinary rules. Default 1. */
    effort?: number | undefined;
    /** The seed of the first game, from which the others' are drawn. Default 1. */
    seed?: number | undefined;
    /** Leaves an unfinished game after this many turns. Default 1,000. */
    maxTurns?: number | undefined;
    /** If there is one, it is followed instead. */
    replay?: Replay | undefined;
  };

/** Which recorded game to follow. */
export interface CheckReplayOptions<State, Name extends string = string> extends LawOptions<State, Name> {
  /** From a `GameCheckError`, a playout or a host. It is followed from its last amendment, whatever its digests say. */
  replay: Replay;
}

/**
 * Plays seeded random games and explores, or follows a replay, and checks that the game is deterministic, plays the
 * same on every machine, survives saving, and can be hosted. Throws a `GameCheckError`, with a short replay, at the first
 * fault. It reads no clock, so every machine does the same work.
 *
 * @example
 * it('keeps the rules', () => void checkGame(game, { config, invariant: (state) => state.gold >= 0 }), 60_000);
 */
export function checkGame<Config, State, Observation, Command, Name extends string = string>(
  game: GameDefinition<Config, State, Observation, Command>,
  options: CheckGameOptions<NoInfer<Config>, NoInfer<State>, Name> | CheckReplayOptions<NoInfer<State>, Name>,
): CheckGameResult<Name>;
/** The same with the defaults, for a game that needs no config. */
export function checkGame<State, Observation, Command>(
  game: GameDefinition<undefined, State, Observation, Command>,
): CheckGameResult;
export function checkGame(game: AnyGame, options: CheckGameOptions<unknown, unknown> = {}): CheckGameResult {
  assertGame(game);
  assertKnownOptions(options, 'checkGame', OPTIONS);
  const { games, effort = 1, replay } = options;
  if (games !== undefined) checkCount(games, 'checkGame games', 1);
  if (!(Number.isFinite(effort) && effort > 0)) {
    throw new RangeError(mustBe('checkGame effort', 'a finite number above 0', effort));
  }
  const seed = checkSeed(options.seed ?? 1);
  const subject = subjectOf(game, options);
  const { ambient, secrets, conditions, played, config, ignore } = subject;
  const run = <Result>(work: () => Result): Result => ambient.during(!ignore.includes('not_portable'), work);
  const start = { game: game.id, version: game.version, config, seed };

  if (replay !== undefined) run(() => checkReplay(subject, replay, seed));
  else {
    const failure = run(() => search(subject, seed, effort, games));
    if (failure) throw report(failure.violation, createReplay({ ...start, seed: failure.seed }, failure.turns), seed);
    if (secrets && !secrets.hasChanged) {
      throw new Error(`checkGame changeSecrets changed nothing in ${secrets.calls} calls, so it could not find a leak`);
    }
  }
  const sometimes = conditions.counts;
  const missed = Object.keys(sometimes).filter((name) => sometimes[name] === 0);
  if (missed.length === 0) return { ...played, sometimes };
  const problem = `no state in ${played.turns} turns had ${missed.map((name) => JSON.stringify(name)).join(', ')}`;
  const advice = 'Either the rules never allow it, or it is too rare to meet: raise effort, or start nearer to it.';
  throw new GameCheckError('never_happened', `${problem}\n${advice}`, createReplay(replay ?? start, []));
}

function subjectOf(game: AnyGame, options: CheckGameOptions<unknown, unknown>): Subject {
  const { invariant, sometimes = {}, changeSecrets: change, ignore = [], maxTurns = 1000 } = options;
  if (invariant !== undefined) assertFunction(invariant, 'checkGame invariant', 'it is given each state');
  if (change !== undefined) assertFunction(change, 'checkGame changeSecrets', 'it is given a state and a seat');
  assertRecord(sometimes, 'checkGame sometimes');
  for (const [name, test] of Object.entries(sometimes)) {
    assertFunction(test, `checkGame sometimes ${describeValue(name)}`, 'it is given each state');
  }
  assertArray(ignore, 'checkGame ignore');
  for (const [index, code] of ignore.entries()) {
    if (IGNORABLE.includes(code)) continue;
    throw new TypeError(mustBe(`checkGame ignore[${index}]`, `"${IGNORABLE.join('" or "')}"`, code));
  }
  const ambient = new Ambient();
  const portability = new Portability(ambient);
  return {
    game: guardGame(game, ambient, portability),
    config: copyConfig(options.config),
    maxTurns: checkCount(maxTurns, 'checkGame maxTurns'),
    conditions: new Conditions(invariant, sometimes),
    secrets: change && { change, calls: 0, hasChanged: false },
    ignore,
    ambient,
    portability,
    budget: new Budget(),
    played: { games: 0, turns: 0, examined: 0, examinedTurns: 0, finished: 0 },
  };
}

/** Its rules run under the stand-ins, and on other machines too if need be. Their throws are violations that name the rule. */
export function guardGame(game: AnyGame, ambient: Ambient, portability: Portability): AnyGame {
  return wrapRules(game, (name, rule) =>
    portability.watch(game, name, (...values) => {
      ambient.isActive = true;
      ambient.dissent = undefined;
      try {
        return rule(...values);
      } catch (cause) {
        throw new Violation('threw', `${name} threw: ${describeError(cause)}`, { cause });
      } finally {
        ambient.isActive = false;
      }
    }),
  );
}
