import { assertFunction, assertKnownOptions, checkCount } from '../../base/guards.js';
import { cloneJson } from '../../base/json/clone.js';
import { type AnyGame, assertGame, type GameDefinition } from '../../protocol/game.js';
import { resolveBatch } from '../../session/advance.js';
import { Calls } from '../direct/calls.js';
import { checkBatch, createReplay } from '../../session/replay.js';
import { checkSeed, copyConfig } from '../../session/rules.js';
import type { Replay, Session, TurnRecord } from '../../session/session.js';
import { type ConfigOption, startSession } from '../../session/start.js';
import { Solver } from './solver.js';
import { intentsOf, lineTo, type Step } from './step.js';

/** What to look for, and for how long. The three functions are given the search's own states, and must not change them. */
export type SolveOptions<Config, State> = ConfigOption<Config> & {
  /** Fixes the dice. Default 1. */
  seed?: number | undefined;
  goal: (state: State) => boolean;
  /** Any JSON. States with equal keys count as one. Default: the whole state, with the order of its properties. */
  key?: ((state: State) => unknown) | undefined;
  /** At least how many turns are left. If it is ever too high, the game that is found may not be a shortest. */
  estimate?: ((state: State) => number) | undefined;
  /** The longest game to consider, included. Default: no limit. */
  maxTurns?: number | undefined;
  /** The most keys to visit, included. Default 2,000,000. */
  maxStates?: number | undefined;
};

/** `states` counts the keys that were visited, the first too. Only `unsolvable` proves that there is no solution. */
export type SolveResult<Command = unknown, Config = unknown> =
  | { status: 'solved'; turns: number; replay: Replay<Command, Config>; states: number }
  | { status: 'unsolvable' | 'gave_up'; states: number };

const OPTIONS = ['config', 'seed', 'goal', 'key', 'estimate', 'maxTurns', 'maxStates'];

/**
 * Finds a shortest game that reaches `goal`, choosing among every seat's listed commands, or proves that there is none.
 *
 * @example
 * const result = solve(game, { config: level, goal: (state) => state.won });
 */
export function solve<Config, State, Observation, Command>(
  game: GameDefinition<Config, State, Observation, Command>,
  options: SolveOptions<NoInfer<Config>, NoInfer<State>>,
): SolveResult<Command, Config>;
export function solve(game: AnyGame, options: SolveOptions<unknown, unknown>): SolveResult {
  assertGame(game);
  assertKnownOptions(options, 'solve', OPTIONS);
  const { goal, key, estimate, maxTurns = Number.MAX_SAFE_INTEGER, maxStates = 2_000_000 } = options;
  assertFunction(goal, 'solve goal', 'it is given a state, and says whether that is what you look for');
  if (key !== undefined) assertFunction(key, 'solve key');
  if (estimate !== undefined) assertFunction(estimate, 'solve estimate');
  checkCount(maxTurns, 'solve maxTurns', 0);
  checkCount(maxStates, 'solve maxStates', 1);
  const seed = checkSeed(options.seed ?? 1);
  const config = copyConfig(options.config);
  const start = { game: game.id, version: game.version, config, seed };

  const calls = new Calls(game);
  const solver = new Solver(calls, { goal, key, estimate, maxTurns, maxStates });
  try {
    const first = startSession(calls.noting(), { sessionId: 'solve', config, seed });
    const status = solver.run(cloneJson(first.state));
    if (status !== 'solved') return { status, states: solver.keys };
    const records = confirm(calls, solver, first);
    return { status, turns: records.length, replay: createReplay(start, records), states: solver.keys };
  } catch (thrown) {
    const { step } = solver;
    const where = `seed ${seed}, ${step.turns === 0 ? 'at the start' : `turn ${step.turns - 1}`}`;
    return calls.fail(thrown, where, createReplay(start, lineTo(step).map(recordOf)));
  }
}

/** The search trusts the game. So its solution is played again in a session. */
function confirm(calls: Calls<unknown, unknown, unknown>, solver: Solver, session: Session): TurnRecord[] {
  const records = lineTo(solver.step).map((step) => {
    solver.step = step;
    const { intents } = recordOf(step);
    checkBatch(calls.to('the solution'), cloneJson(session.state), session.participants, intents, undefined);
    const advance = resolveBatch(calls.noting(), session, intents);
    session = advance.session;
    return advance.turn;
  });
  if (solver.isGoal(session.state)) return records;
  calls.to('the solution');
  throw new Error('played again, it misses the goal; the rules are not deterministic, or clone leaves something out');
}

function recordOf(step: Step): TurnRecord {
  // As a seat would send them: a listed command may have a property that is `undefined`.
  return JSON.parse(JSON.stringify({ revision: step.turns - 1, intents: intentsOf(step) })) as TurnRecord;
}
