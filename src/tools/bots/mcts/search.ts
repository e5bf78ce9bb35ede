/** One decision's Monte Carlo tree search: select and expand down the tree, simulate at random, backpropagate. */
import { cloneJson } from '../../../base/json/clone.js';
import { randomPick, shuffle } from '../../../mechanics/random/draw.js';
import type { RandomState } from '../../../mechanics/random/state.js';
import { forkRandom } from '../../../mechanics/random/streams.js';
import type { CollectedIntent } from '../../../protocol/game.js';
import type { CommandAnalysis } from '../bot.js';
import type { Decision } from '../decision.js';
import { draw, Mix, type Mixes } from './mix.js';
import type { Result } from './player.js';
import { FOREVER, NEVER, proofOfEnd, prove, rank, settle } from './proof.js';
import { Prover } from './prover.js';
import { Sampler } from './samples.js';
import { type Arm, type Choice, Node, Tree } from './tree.js';

/** A search that has proven everything stops, once this many worlds have shown that `imagine` knows only one. */
const WORLDS_TO_BE_SURE = 32;

/** With no more turns than this left, proofs teach more than random play, and are looked for one visit sooner. */
const ENDGAME_TURNS = 16;

/** After this many iterations, and again whenever they have doubled, the search tries to prove the whole game. */
const FIRST_ATTEMPT = 16;

/** The turns that an attempt may play for each that the iterations since the last one played. Its own cost less. */
const WORK_TO_PROVE = 4;

export class Search<State, Command> {
  private readonly random: RandomState;
  private readonly sampler: Sampler<State, Command>;
  private readonly tree: Tree;
  private readonly prover: Prover<State, Command>;
  private readonly root: Node<Command>;
  private readonly own: Choice<Command>;
  private readonly mixes: Mixes<Command> = new Map();
  private longestGame = 0;
  /** The arms of this iteration. Its first `provable` turns were each one seat's choice among all its commands. */
  private path: Arm<Command>[] = [];
  private provable = 0;

  /** Searches until the budget is spent. */
  constructor(
    private readonly decision: Decision<State, Command>,
    private readonly maxDepth: number,
    iterations: number,
  ) {
    this.random = forkRandom(decision.view.random);
    this.sampler = new Sampler(decision, this.random);
    const first = decision.imagine();
    this.tree = new Tree(decision, { ...decision.scores(first) });
    this.prover = new Prover(decision, this.tree, maxDepth);
    // With too few iterations to play each command once, a game of one turn would go unseen.
    if (iterations < decision.view.legalCommands.length) this.prover.expectEndAfter(1);
    this.root = new Node(this.tree);
    this.own = this.root.choiceOf(decision.seat);
    this.iterate(first);
    let attemptAt = FIRST_ATTEMPT;
    let turnsPlayed = 0;
    while (decision.worlds < iterations && !this.isSolved && !decision.isOutOfTime()) {
      turnsPlayed += decision.turns;
      const world = decision.imagine();
      if (decision.worlds >= attemptAt && decision.isCertain && this.provable > 0 && !this.own.proof) {
        this.prover.tryToTheEnd(this.own, world, WORK_TO_PROVE * turnsPlayed, this.random);
        if (decision.isOutOfTime()) break;
        attemptAt = 2 * decision.worlds;
        turnsPlayed = 0;
      }
      this.iterate(world);
    }
  }

  choose(): Command {
    const analysis = this.analyze();
    return (this.mixes.has(this.own) ? draw(analysis, ({ share }) => share, this.random) : analysis[0]!).command;
  }

  analyze(): CommandAnalysis<Command>[] {
    const { legalCommands } = this.decision.view;
    const { arms, player } = this.own;
    const era = this.decision.isCertain ? this.tree.era : NEVER;
    // The real world may be one of those that forbid a sample.
    const safe = arms.filter((arm) => arm.index < legalCommands.length || !arm.wasRefused);
    const ranked = rank(shuffle(this.random, safe.length > 0 ? safe : arms), era);
    const mixed = this.mixes.get(this.own)?.conclude(ranked);
    const findings = mixed ?? ranked.map(({ mean, plays }) => ({ reward: mean, weight: plays }));
    const total = sum(findings.map(({ weight }) => weight));
    const analysis = ranked.map((arm, place) => ({
      command: arm.index < legalCommands.length ? (legalCommands[arm.index] as Command) : arm.command,
      value: arm.isProvenIn(era) ? arm.proof.scores[player.seat]! : player.scoreFor(findings[place]!.reward),
      share: total > 0 ? findings[place]!.weight / total : 1 / ranked.length,
    }));
    return mixed ? analysis.sort((one, other) => other.share - one.share) : analysis;
  }

  private get isSolved(): boolean {
    return this.own.proof?.era === FOREVER && this.decision.isCertain && this.decision.worlds >= WORLDS_TO_BE_SURE;
  }

  private iterate(state: State): void {
    const { decision } = this;
    const { calls } = decision;
    this.path = [];
    this.provable = 0;
    let node: Node<Command> | undefined = this.root;
    let seats = calls.participants(state);
    const firstBatchSize = seats.length;
    for (;;) {
      // `seats` may be an array of the state, which the turn changes.
      const batchSize = seats.length;
      const intents = new Array<CollectedIntent<Command>>(batchSize);
      for (let place = 0; place < batchSize; place++) {
        const seat = seats[place]!;
        const command = node ? this.select(node, state, seat, batchSize) : this.pickAtRandom(state, seat);
        intents[place] = { participantId: seat, submissionId: 'search', command: cloneJson(command) };
      }
      state = calls.resolveTurn(state, intents);
      decision.turns++;
      seats = calls.participants(state);
      if (seats.length === 0 || decision.turns === this.maxDepth || decision.isOutOfTime()) break;
      if (node === undefined) continue;
      const isEndgame = this.provable === decision.turns && this.longestGame <= ENDGAME_TURNS;
      node = node.expand(this.path, batchSize, isEndgame && this.prover.mayEndWithin(decision.turns + 1));
    }
    const result = { scores: decision.scores(state), turns: decision.turns };
    if (seats.length === 0) this.prover.expectEndAfter(result.turns);
    this.longestGame = Math.max(this.longestGame, result.turns);
    this.backpropagate(result, seats.length === 0 && result.turns === this.provable);
    if (firstBatchSize > 1) this.learnToMix(this.path.slice(0, firstBatchSize), result);
  }

  private pickAtRandom(state: State, seat: string): Command {
    const { calls } = this.decision;
    return calls.game.sampleCommand === undefined
      ? randomPick(this.random, calls.legalCommands(state, seat))
      : calls.to('sampleCommand', seat).sampleCommand!(state, seat, this.random);
  }

  private select(node: Node<Command>, state: State, seat: string, batchSize: number): Command {
    const { decision } = this;
    const choice = node.choiceOf(seat);
    // The real list, since an imagined world may list others.
    const listed = choice === this.own ? decision.view.legalCommands : decision.calls.legalCommands(state, seat);
    const commands = decision.calls.game.sampleCommand ? this.sampler.widen(listed, choice, state) : listed;
    const offered = choice.offer(commands);
    let end: Arm<Command> | undefined;
    const isWholeChoice = batchSize === 1 && commands === listed && choice.arms.length === commands.length;
    if (decision.isCertain && isWholeChoice && this.provable === decision.turns) {
      this.provable++;
      // In a game that ends at all, a win in one and a reply that wins are not left to luck.
      const horizon = decision.turns < 2 ? this.maxDepth : decision.turns + 1;
      if (!choice.wasTriedForEnds && this.prover.mayEndWithin(horizon)) {
        this.prover.tryForEnds(choice, state);
        // With the choice decided, there is no need to play on at random.
        if (choice.proof) end = choice.sure;
      }
    }
    let arm = end ?? this.pick(choice, offered, batchSize);
    // What comes from another world may be forbidden in this one.
    if ((choice === this.own || commands !== listed) && !decision.isLegal(state, seat, arm.command)) {
      arm.wasRefused = true;
      const allowed = commands.filter((command) => decision.isLegal(state, seat, command));
      if (allowed.length === 0 && commands !== listed) allowed.push(this.sampler.sample(state, seat));
      if (allowed.length === 0) throw decision.badWorld('none of its commands is legal');
      arm = this.pick(choice, choice.offer(allowed), batchSize);
    }
    this.path.push(arm);
    return arm.command;
  }

  private pick(choice: Choice<Command>, offered: Arm<Command>[], batchSize: number): Arm<Command> {
    const mix = batchSize > 1 && this.decision.turns === 0 ? this.mixes.get(choice) : undefined;
    if (mix) return mix.select(offered, this.random, batchSize);
    // Once the root has a win, the search looks for a better or a quicker one, also where it took a win for the best.
    const era = this.own.proof?.era === this.tree.era ? FOREVER : this.tree.era;
    return choice.select(offered, this.random, batchSize > 1, this.decision.isCertain ? era : NEVER);
  }

  private backpropagate(result: Result, isCertainEnd: boolean): void {
    const { path } = this;
    let proof = isCertainEnd ? proofOfEnd(result) : undefined;
    for (let index = path.length - 1; index >= 0; index--) {
      const arm = path[index]!;
      const { choice } = arm;
      arm.plays++;
      arm.credit(choice.player.rewardOf(result));
      if (index >= this.provable) continue;
      if (proof) prove(arm, proof);
      settle(choice, this.tree.era);
      const { sure } = choice;
      proof = choice.proof;
      if (sure === undefined || sure === arm) continue;
      // A seat that is sure of more than this command brings would play that instead.
      const reward = choice.player.rewardOf(sure.proof);
      if (proof === undefined && reward <= arm.mean) continue;
      sure.credit(reward);
      result = sure.proof;
    }
  }

  /** A seat mixes once no other who chooses gains and loses with it: partners must be able to foresee each other. */
  private learnToMix(batch: readonly Arm<Command>[], result: Result): void {
    const { mixes } = this;
    const { scores } = result;
    for (const arm of batch) {
      arm.choice.player.follow(result);
      mixes.get(arm.choice)?.learn(arm, arm.choice.player.rewardOf(result), batch, mixes);
    }
    for (const { choice } of batch) {
      if (choice.isCrowded) mixes.delete(choice);
      if (mixes.has(choice) || !choice.canMix) continue;
      const others = batch.filter((arm) => arm.choice !== choice && arm.choice.arms.length > 1);
      const isRival = ({ choice: { player } }: Arm<Command>): boolean =>
        player.trend !== choice.player.trend && scores[player.seat] !== scores[choice.player.seat];
      if (others.length > 0 && others.every(isRival)) mixes.set(choice, new Mix(this.tree));
    }
  }
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
