/** One decision's Monte Carlo tree search: select and expand down the tree, simulate at random, backpropagate. */
import { describePath, describeValue, quoteJson } from '../../base/describe.js';
import { cloneJson } from '../../base/json/clone.js';
import { equalJson } from '../../base/json/equal.js';
import { randomInt, randomPick } from '../../mechanics/random/draw.js';
import type { RandomState } from '../../mechanics/random/state.js';
import { forkRandom } from '../../mechanics/random/streams.js';
import type { CollectedIntent, GameDefinition } from '../../protocol/game.js';
import { Calls } from '../direct/calls.js';
import { objectionTo, readSampleCommand } from '../../session/rules.js';
import { blend } from './blend.js';
import type { BotView } from './bot.js';
import { type Arm, type Choice, leaderOf, Node } from './tree.js';

/** Each turn fades a gain or loss by too little to outweigh any score. Without it, a bot sure to win never would. */
const FADE_PER_TURN = 5e-14;

/** Far more turns than fit in a tick of the coarsest browser clock. Fake timers and some edge runtimes freeze it. */
const MAX_STILL_READINGS = 3_000_000;

export class Search<State, Command> {
  private readonly root = new Node<Command>();
  private readonly calls: Calls<never, State, Command>;
  private readonly random: RandomState;
  /** The turns played in this iteration. */
  private depth = 0;
  private startScores: Record<string, number> | undefined = undefined;
  private lastReading = NaN;
  private stillReadings = 0;

  constructor(
    private readonly game: GameDefinition<never, State, unknown, Command>,
    private readonly view: BotView<unknown, Command>,
    private readonly maxDepth: number,
    private readonly deadline: number,
  ) {
    this.calls = new Calls(game);
    this.random = forkRandom(view.random);
  }

  isOutOfTime(): boolean {
    if (this.deadline === Infinity) return false;
    const time = performance.now();
    this.stillReadings = time === this.lastReading ? this.stillReadings + 1 : 0;
    this.lastReading = time;
    if (this.stillReadings < MAX_STILL_READINGS) return time >= this.deadline;
    this.calls.toNothing();
    throw new Error('mctsBot timeMs needs a running clock, but performance.now() stands still; use iterations');
  }

  /** Plays a copy of one imagined world, and learns from the result. */
  iterate(imagine: () => State): void {
    const { calls } = this;
    const seat = this.view.participantId;
    try {
      this.depth = 0;
      calls.to('imagine');
      this.play(calls.clone(imagine()));
    } catch (thrown) {
      calls.fail(thrown, `turn ${this.depth} of a game imagined by seat "${seat}"`);
    }
  }

  bestCommand(): Command {
    const { legalCommands, participantId } = this.view;
    const { arms } = this.root.choiceOf(participantId);
    // The real world may be one of those that forbid a sample.
    const safe = arms.filter((arm) => arm.index < legalCommands.length || !arm.wasRefused);
    const best = leaderOf(safe.length > 0 ? safe : arms);
    return best.index < legalCommands.length ? (legalCommands[best.index] as Command) : best.command;
  }

  private play(state: State): void {
    const { calls } = this;
    this.startScores ??= { ...calls.to('scores').scores!(state) };
    const path: Arm<Command>[] = [];
    let node: Node<Command> | undefined = this.root;
    let seats = calls.participants(state);
    if (!seats.includes(this.view.participantId)) {
      throw this.badWorld(
        seats.length === 0 ? 'the game is over' : `it does not act: participants gives ${quoteJson(seats)}`,
      );
    }
    while (seats.length > 0) {
      // `seats` may be an array of the state, which the turn changes.
      const batchSize = seats.length;
      const intents = new Array<CollectedIntent<Command>>(batchSize);
      for (let place = 0; place < batchSize; place++) {
        const seat = seats[place]!;
        const command =
          node === undefined ? this.pickAtRandom(state, seat) : this.select(node, state, seat, path, batchSize > 1);
        intents[place] = { participantId: seat, submissionId: 'search', command: cloneJson(command) };
      }
      state = calls.resolveTurn(state, intents);
      if (++this.depth === this.maxDepth || this.isOutOfTime()) break;
      node = node?.expand(path, batchSize);
      seats = calls.participants(state);
    }
    this.backpropagate(path, calls.to('scores').scores!(state));
  }

  private pickAtRandom(state: State, seat: string): Command {
    return this.game.sampleCommand === undefined
      ? randomPick(this.random, this.calls.legalCommands(state, seat))
      : this.calls.to('sampleCommand', seat).sampleCommand!(state, seat, this.random);
  }

  private select(
    node: Node<Command>,
    state: State,
    seat: string,
    path: Arm<Command>[],
    isSimultaneous: boolean,
  ): Command {
    const choice = node.choiceOf(seat);
    const isOwnDecision = node === this.root && seat === this.view.participantId;
    // The real list, since an imagined world may list others.
    const listed = isOwnDecision ? this.view.legalCommands : this.calls.legalCommands(state, seat);
    const commands = this.game.sampleCommand === undefined ? listed : this.withSamples(listed, choice, state);
    let arm = choice.select(commands, this.random, isSimultaneous);
    // What comes from another world may be forbidden in this one.
    if ((isOwnDecision || commands !== listed) && !this.isLegal(state, seat, arm.command)) {
      arm.wasRefused = true;
      const allowed = commands.filter((command) => this.isLegal(state, seat, command));
      if (allowed.length === 0 && commands !== listed) allowed.push(this.sample(state, seat));
      if (allowed.length === 0) throw this.badWorld('none of its commands is legal');
      arm = choice.select(allowed, this.random, isSimultaneous);
    }
    path.push(arm);
    return arm.command;
  }

  private withSamples(listed: readonly Command[], choice: Choice<Command>, state: State): Command[] {
    if (listed.length + choice.samples.length === 0) choice.addSample(this.sample(state, choice.seat));
    else if (choice.wantsSample()) choice.addSample(this.propose(choice, state));
    return listed.concat(choice.samples);
  }

  /** A fresh sample, or half the time the best command so far with some parts of one, if that is new and legal. */
  private propose({ seat, arms }: Choice<Command>, state: State): Command {
    const sample = this.sample(state, seat);
    if (arms.length === 0 || randomInt(this.random, 0, 1) === 0) return sample;
    const best = leaderOf(arms).command;
    const variant = blend(best, sample, this.random) as Command;
    return !equalJson(variant, best) && this.isLegal(state, seat, variant) ? variant : sample;
  }

  private sample(state: State, seat: string): Command {
    const command = readSampleCommand(this.calls.to('sampleCommand', seat), state, seat, this.random);
    if (this.isLegal(state, seat, command)) return command;
    throw new Error(`it gave ${quoteJson(command)}, which isCommandLegal refuses`);
  }

  private isLegal(state: State, seat: string, command: Command): boolean {
    return objectionTo(this.game, state, seat, command) === undefined;
  }

  private backpropagate(path: readonly Arm<Command>[], scores: Record<string, number>): void {
    const fade = 1 - this.depth * FADE_PER_TURN;
    for (const arm of path) {
      const { choice } = arm;
      choice.startScore ??= scoreOf(this.startScores, choice.seat);
      arm.credit((scoreOf(scores, choice.seat) - choice.startScore) * fade);
    }
  }

  private badWorld(problem: string): Error {
    const seat = this.view.participantId;
    this.calls.toNothing();
    return new Error(`imagine gave seat "${seat}" a state where ${problem}; the state must agree with the observation`);
  }
}

/** Scaled down, and infinity with it, so that no difference of differences overflows. */
function scoreOf(scores: Record<string, number> | undefined, seat: string): number {
  const score = scores?.[seat];
  if (typeof score !== 'number' || Number.isNaN(score)) {
    const problem = `${describePath('scores', [seat])} must be a number, but is ${describeValue(score)}`;
    throw new TypeError(`${problem}; mctsBot needs a score for every seat, also in an unfinished game`);
  }
  return (Number.isFinite(score) ? score : Math.sign(score) * Number.MAX_VALUE) / 8;
}
