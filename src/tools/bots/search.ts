/** One decision's Monte Carlo tree search: select and expand down the tree, simulate at random, backpropagate. */
import { describePath, describeValue } from '../../base/describe.js';
import { cloneJson } from '../../base/json/clone.js';
import { randomPick } from '../../mechanics/random/draw.js';
import type { RandomState } from '../../mechanics/random/state.js';
import { forkRandom } from '../../mechanics/random/streams.js';
import type { CollectedIntent, GameDefinition } from '../../protocol/game.js';
import { assertHasCommands, type BotView } from './bot.js';
import { actingSeats } from './seats.js';
import { type Arm, Node } from './tree.js';

/** Each turn fades a gain or loss by too little to outweigh any score. Without it, a bot sure to win never would. */
const FADE_PER_TURN = 5e-14;

/** Far more turns than fit in a tick of the coarsest browser clock. Fake timers and some edge runtimes freeze it. */
const MAX_STILL_READINGS = 3_000_000;

export class Search<State, Command> {
  private readonly root = new Node<Command>();
  private readonly random: RandomState;
  private startScores: Record<string, number> | undefined = undefined;
  private lastReading = NaN;
  private stillReadings = 0;

  constructor(
    private readonly game: GameDefinition<never, State, unknown, Command>,
    private readonly view: BotView<unknown, Command>,
    private readonly maxDepth: number,
    private readonly deadline: number,
  ) {
    this.random = forkRandom(view.random);
  }

  isOutOfTime(): boolean {
    if (this.deadline === Infinity) return false;
    const time = performance.now();
    this.stillReadings = time === this.lastReading ? this.stillReadings + 1 : 0;
    this.lastReading = time;
    if (this.stillReadings < MAX_STILL_READINGS) return time >= this.deadline;
    throw new Error('mctsBot timeMs needs a running clock, but performance.now() stands still; use iterations');
  }

  /** Plays one imagined world, which it changes, and learns from the result. */
  iterate(state: State): void {
    const { game } = this;
    this.startScores ??= { ...game.scores!(state) };
    const path: Arm<Command>[] = [];
    let node: Node<Command> | undefined = this.root;
    let seats = actingSeats(game, state);
    if (!seats.includes(this.view.participantId)) throw this.badWorld('it does not act');
    let depth = 0;
    while (seats.length > 0) {
      // `seats` may be an array of the state, which the turn changes.
      const batchSize = seats.length;
      const intents = new Array<CollectedIntent<Command>>(batchSize);
      for (let place = 0; place < batchSize; place++) {
        const seat = seats[place]!;
        const command =
          node === undefined
            ? randomPick(this.random, this.list(state, seat))
            : this.select(node, state, seat, path, batchSize > 1);
        intents[place] = { participantId: seat, submissionId: 'search', command: cloneJson(command) };
      }
      state = game.resolveTurn(state, intents);
      if (++depth === this.maxDepth || this.isOutOfTime()) break;
      node = node?.expand(path, batchSize);
      seats = actingSeats(game, state);
    }
    this.backpropagate(path, game.scores!(state), depth);
  }

  /** The command that was tried most, and of those the one that did best. */
  bestCommand(): Command {
    const { arms } = this.root.choiceOf(this.view.participantId);
    const best = arms.reduce((one, other) => ((other.visits - one.visits || other.mean - one.mean) > 0 ? other : one));
    return this.view.legalCommands[best.index] as Command;
  }

  private list(state: State, seat: string): readonly Command[] {
    const commands = this.game.legalCommands(state, seat);
    assertHasCommands(commands, seat);
    return commands;
  }

  private select(
    node: Node<Command>,
    state: State,
    seat: string,
    path: Arm<Command>[],
    isSimultaneous: boolean,
  ): Command {
    const choice = node.choiceOf(seat);
    let arm: Arm<Command>;
    if (node !== this.root || seat !== this.view.participantId) {
      arm = choice.select(this.list(state, seat), this.random, isSimultaneous);
    } else {
      // The real list, since an imagined world may list another sample. That world may also forbid some of it.
      arm = choice.select(this.view.legalCommands, this.random, isSimultaneous);
      if (!this.game.isCommandLegal(state, seat, cloneJson(arm.command))) {
        arm = choice.select(this.allowedIn(state), this.random, isSimultaneous);
      }
    }
    path.push(arm);
    return arm.command;
  }

  private allowedIn(state: State): Command[] {
    const { legalCommands, participantId } = this.view;
    const allowed = legalCommands.filter((command) =>
      this.game.isCommandLegal(state, participantId, cloneJson(command)),
    );
    if (allowed.length === 0) throw this.badWorld('none of its commands is legal');
    return allowed;
  }

  private backpropagate(path: readonly Arm<Command>[], scores: Record<string, number>, depth: number): void {
    const fade = 1 - depth * FADE_PER_TURN;
    for (const arm of path) {
      const { choice } = arm;
      choice.startScore ??= scoreOf(this.startScores, choice.seat);
      arm.credit((scoreOf(scores, choice.seat) - choice.startScore) * fade);
    }
  }

  private badWorld(problem: string): Error {
    const seat = this.view.participantId;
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
