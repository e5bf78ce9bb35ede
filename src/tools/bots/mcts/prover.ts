/**
 * Proofs that are looked for, rather than met on the way. Random play misjudges an endgame that turns on who first runs
 * out of safe commands. A depth-first search does not, and with no tree to build it plays more turns in the same time.
 */
import type { RandomState } from '../../../mechanics/random/state.js';
import type { Decision } from '../decision.js';
import { Positions } from '../positions.js';
import { MAX_DEPTH, turnsToEnd } from '../reach.js';
import type { Player } from './player.js';
import { FOREVER, proofOfChoice, proofOfEnd, prove, rank, settle } from './proof.js';
import type { Arm, Choice, Proof, Tree } from './tree.js';

export class Prover<State, Command> {
  private shortestGame = Infinity;
  private positions: Positions<{ turns: number; proof: Proof }> | undefined = undefined;
  /** For the attempt in hand: the turns that it may still play, and how far it may look. */
  private work = 0;
  private depth = 0;

  constructor(
    private readonly decision: Decision<State, Command>,
    private readonly tree: Tree,
    private readonly maxDepth: number,
  ) {}

  expectEndAfter(turns: number): void {
    this.shortestGame = Math.min(this.shortestGame, turns);
  }

  /** Trying every command for an end costs a turn each, which is wasted while all games last longer. */
  mayEndWithin(turns: number): boolean {
    return this.shortestGame <= turns;
  }

  /** Proves the untried commands that end the game. */
  tryForEnds(choice: Choice<Command>, state: State): void {
    const { decision } = this;
    const { turns } = decision;
    choice.wasTriedForEnds = true;
    for (const arm of choice.arms) {
      if (decision.isOutOfTime()) break;
      if (arm.visits > 0 || (turns === 0 && !decision.isLegal(state, decision.seat, arm.command))) continue;
      const proof = this.proofIfOver(decision.after(state, choice.player.seat, arm.command), turns + 1);
      if (proof) accept(arm, proof);
    }
    settle(choice, this.tree.era);
  }

  /** Proves the commands at the root, the likeliest first, if the end looks near enough for `work` turns. */
  tryToTheEnd(choice: Choice<Command>, root: State, work: number, random: RandomState): void {
    const { decision, tree } = this;
    const maxDepth = Math.min(this.maxDepth, MAX_DEPTH);
    if (!this.mayEndWithin(maxDepth)) return;
    this.work = work;
    // Good play lasts longer than random play, but in a game with loops it may never end.
    this.depth = Math.min(maxDepth, 2 * turnsToEnd(decision, root, { work, maxDepth }, random));
    for (let era = 0; era < tree.era && this.depth > 0;) {
      era = tree.era;
      for (const arm of rank(choice.arms, era)) {
        if (arm.isProvenIn(era) || !decision.isLegal(root, decision.seat, arm.command)) continue;
        const proof = this.follow(root, choice.player, arm.command, 0);
        if (proof) accept(arm, proof);
        if (!proof || choice.player.verdictOn(proof) === 'win') break;
      }
    }
    settle(choice, tree.era);
    decision.turns = 0;
  }

  /** Gives up at the first line that it cannot follow to the end, and when a new era voids what it has found. */
  private follow(state: State, player: Player, command: Command, turns: number, isLastTurn = false): Proof | undefined {
    const { decision, tree } = this;
    if (this.work-- <= 0 || decision.isOutOfTime()) return undefined;
    const { era } = tree;
    decision.turns = turns;
    const next = decision.after(state, player.seat, command);
    const proof = this.proofIfOver(next, ++decision.turns) ?? (isLastTurn ? undefined : this.search(next, turns + 1));
    if (proof) player.rewardOf(proof);
    return tree.era === era ? proof : undefined;
  }

  private search(state: State, turns: number): Proof | undefined {
    const { calls } = this.decision;
    const { era } = this.tree;
    const seats = calls.participants(state);
    if (seats.length > 1 || turns === this.depth) return undefined;
    const player = this.tree.playerAt(seats[0]!);
    const commands = calls.legalCommands(state, player.seat);
    if (commands.length > 1 && this.mayEndWithin(turns + 1)) {
      for (const command of commands) {
        const end = this.follow(state, player, command, turns, true);
        if (end && player.verdictOn(end) === 'win') return proofOfChoice(player, end, 0, era);
      }
    }

    calls.to('resolveTurn');
    const positions = (this.positions ??= new Positions(state));
    const position = positions.of(state);
    this.work -= positions.cost;
    if (position.finding?.turns === turns && position.finding.proof.era >= era) return position.finding.proof;

    let best: Proof | undefined;
    let holds = FOREVER;
    for (const command of commands) {
      if (best && player.verdictOn(best) === 'win') {
        holds = 0;
        break;
      }
      const proof = this.follow(state, player, command, turns);
      if (proof === undefined) return undefined;
      holds = Math.min(holds, proof.era);
      if (!best || player.compare(proof, best) < 0) best = proof;
    }
    position.finding = { turns, proof: proofOfChoice(player, best!, holds, era)! };
    return position.finding.proof;
  }

  private proofIfOver(state: State, turns: number): Proof | undefined {
    const { decision } = this;
    if (decision.calls.participants(state).length > 0) return undefined;
    this.expectEndAfter(turns);
    return proofOfEnd({ scores: decision.scores(state), turns });
  }
}

function accept<Command>(arm: Arm<Command>, proof: Proof): void {
  arm.credit(arm.choice.player.rewardOf(proof));
  prove(arm, proof);
}
