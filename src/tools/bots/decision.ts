/** What both searching bots need for one decision: imagined worlds, turns on copies of them, a clock, and errors. */
import { describePath, quoteJson } from '../../base/describe.js';
import { assertFunction, assertKnownOptions, isDuration, mustBe } from '../../base/guards.js';
import { cloneJson } from '../../base/json/clone.js';
import { checkJson, copyJson } from '../../base/json/copy.js';
import { equalJson } from '../../base/json/equal.js';
import { STATE } from '../../base/json/rules.js';
import { isRandomState, type RandomState } from '../../mechanics/random/state.js';
import { forkRandom } from '../../mechanics/random/streams.js';
import type { GameDefinition } from '../../protocol/game.js';
import { objectionTo, OBSERVATION } from '../../session/rules.js';
import { assertHasCommands, Calls } from '../direct/calls.js';
import { signatureOf } from '../direct/fingerprint.js';
import { assertHasScores, type BotView, type CommandAnalysis, type SearchBot } from './bot.js';

export type Scores = Record<string, number>;

interface Options<State> {
  imagine(this: void, observation: unknown, participantId: string, random: RandomState): State;
  timeMs?: number | undefined;
}

interface Search<Command> {
  choose(): Command;
  analyze(): CommandAnalysis<Command>[];
}

/** Far more turns than fit in a tick of the coarsest browser clock. Fake timers and some edge runtimes freeze it. */
const MAX_STILL_READINGS = 3_000_000;

/** Checks the options that both bots take; `ownOptions` names the others. A lone command is played without a search. */
export function searchBot<State, Observation, Command>(
  name: string,
  game: GameDefinition<never, State, Observation, Command>,
  options: Options<State>,
  ownOptions: readonly string[],
  search: (decision: Decision<State, Command>) => Search<Command>,
): SearchBot<Observation, Command> {
  assertHasScores(game, name);
  assertKnownOptions(options, name, ['imagine', 'timeMs', ...ownOptions]);
  assertFunction(options.imagine, `${name} imagine`, 'with nothing hidden, pass (state) => state');
  if (options.timeMs !== undefined && !isDuration(options.timeMs)) {
    throw new RangeError(mustBe(`${name} timeMs`, 'a finite number from 0', options.timeMs));
  }
  const bot = (view: BotView<Observation, Command>): Command => {
    const isForced = view.legalCommands.length === 1 && game.sampleCommand === undefined;
    const decision = new Decision(name, game, options, view);
    return isForced ? (view.legalCommands[0] as Command) : decision.run(() => search(decision).choose());
  };
  bot.analyze = (view: BotView<Observation, Command>): CommandAnalysis<Command>[] => {
    const decision = new Decision(name, game, options, view);
    return decision.run(() => search(decision).analyze());
  };
  return bot;
}

export class Decision<State, Command> {
  readonly calls: Calls<never, State, Command>;
  readonly seat: string;
  /** How many turns into an imagined game the search is. */
  turns = 0;
  /** Whether every world so far was the same one, drawn from nothing and without dice. */
  isCertain = true;
  /** How many have been imagined. */
  worlds = 0;
  private readonly deadline: number;
  private lastReading = NaN;
  private stillReadings = 0;
  private seen: unknown;
  private changesWhatItSees = false;
  private observed: string | undefined = undefined;
  private firstImagined: string | undefined = undefined;

  constructor(
    private readonly name: string,
    game: GameDefinition<never, State, unknown, Command>,
    private readonly options: Options<State>,
    readonly view: BotView<unknown, Command>,
  ) {
    this.deadline = options.timeMs === undefined ? Infinity : performance.now() + options.timeMs;
    this.calls = new Calls(game);
    this.seat = view.participantId;
    this.seen = copyJson(view.observation, 'observation', OBSERVATION);
    if (game.sampleCommand === undefined) assertHasCommands(view.legalCommands, this.seat);
  }

  run<Result>(search: () => Result): Result {
    try {
      return search();
    } catch (thrown) {
      return this.calls.fail(thrown, `turn ${this.turns} of a game imagined by seat "${this.seat}"`);
    }
  }

  isOutOfTime(): boolean {
    if (this.deadline === Infinity) return false;
    const time = performance.now();
    this.stillReadings = time === this.lastReading ? this.stillReadings + 1 : 0;
    this.lastReading = time;
    if (this.stillReadings < MAX_STILL_READINGS) return time >= this.deadline;
    const instead = this.name === 'mctsBot' ? 'iterations' : 'depth';
    throw this.misuse(`${this.name} timeMs needs a running clock, but performance.now() stands still; use ${instead}`);
  }

  /** A newly imagined state in which this seat acts, for the search to change. */
  imagine(): State {
    const { calls, seat } = this;
    this.turns = 0;
    const random = forkRandom(this.view.random);
    const unused = ++this.worlds === 1 ? { ...random } : undefined;
    calls.to('imagine');
    const world = this.options.imagine(this.seen, seat, random);
    if (unused) this.isCertain = !holdsDice(world) && equalJson(random, unused);
    // A look at every world would undo what `clone` saves, so only the 1st, 2nd, 4th, 8th and so on get one.
    if ((this.worlds & (this.worlds - 1)) === 0) this.inspect(world);
    if (this.changesWhatItSees) this.seen = cloneJson(this.view.observation);
    const state = calls.clone(world);
    const seats = calls.participants(state);
    if (seats.includes(seat)) return state;
    throw this.badWorld(
      seats.length === 0 ? 'the game is over' : `it does not act: participants gives ${quoteJson(seats)}`,
    );
  }

  /** `imagine` may change its observation, or draw from a generator of its own. */
  private inspect(world: State): void {
    const seen = signatureOf(this.seen);
    this.changesWhatItSees ||= seen !== (this.observed ??= signatureOf(this.view.observation));
    if (!this.isCertain) return;
    const imagined = world === this.seen ? seen : signatureOf(world);
    this.isCertain = imagined === (this.firstImagined ??= imagined);
  }

  /** The state after a turn of one seat. The state passed in is not changed. */
  after(state: State, participantId: string, command: Command): State {
    const { calls } = this;
    const intent = { participantId, submissionId: 'search', command: cloneJson(command) };
    return calls.resolveTurn(calls.clone(state), [intent]);
  }

  isLegal(state: State, seat: string, command: Command): boolean {
    return objectionTo(this.calls.game, state, seat, command) === undefined;
  }

  scores(state: State): Scores {
    return this.calls.to('scores').scores!(state);
  }

  scoreOf(scores: Scores | undefined, seat: string): number {
    const score = scores?.[seat];
    if (typeof score === 'number' && !Number.isNaN(score)) return score;
    this.calls.to('scores');
    const advice = `${this.name} needs a score for every seat, also in an unfinished game`;
    throw new TypeError(mustBe(describePath('scores', [seat]), 'a number', score, advice));
  }

  /** A seat's score less the best of the others', or `undefined` if there are none. */
  leadOf(scores: Scores, seat: string): number | undefined {
    const own = this.scoreOf(scores, seat);
    let rival: number | undefined;
    for (const other in scores) if (other !== seat) rival = Math.max(rival ?? -Infinity, this.scoreOf(scores, other));
    if (rival === undefined) return undefined;
    return own === rival ? 0 : own - rival;
  }

  badWorld(problem: string): Error {
    return this.misuse(
      `imagine gave seat "${this.seat}" a state where ${problem}; the state must agree with the observation`,
    );
  }

  /** An error that is no failure of a rule. */
  misuse(message: string): Error {
    this.calls.toNothing();
    return new Error(message);
  }
}

/** Throws unless the world is plain JSON. */
function holdsDice(world: unknown): boolean {
  let found = false;
  checkJson(world, 'imagined state', { ...STATE, objection: (object) => void (found ||= isRandomState(object)) });
  return found;
}
