/**
 * The search tree holds commands and their results, never states: each iteration brings a newly imagined world, so one
 * node stands for every world that the same commands lead to. Each seat that acts at a node chooses there on its own.
 */
import { cloneJson } from '../../../base/json/clone.js';
import { equalJson } from '../../../base/json/equal.js';
import { log } from '../../../mechanics/math/powers.js';
import { randomFloat, randomInt } from '../../../mechanics/random/draw.js';
import type { RandomState } from '../../../mechanics/random/state.js';
import { Fingerprint } from '../../direct/fingerprint.js';
import { weighJson } from '../../direct/weight.js';
import type { Decision, Scores } from '../decision.js';
import { Player, type Result } from './player.js';

/** UCB1's weight on doubt, for rewards scaled to lie between 0 and 1. */
const EXPLORATION = 0.7;

/**
 * Seats that choose at once by UCB1 alone fall into lockstep: two prisoners only ever try "both talk" and "neither
 * talks", and never learn that talking dominates. So this share of such choices is made at random, and each result is
 * weighted by how unlikely its choice was, which measures all of a seat's commands against the same opposing play.
 */
const SHARE_AT_RANDOM = 0.3;

/** Among many commands the full weight would let one lucky result rule. */
const MAX_WEIGHT = 10;

/**
 * Progressive widening: a choice that was made n times holds this many times √n commands from `sampleCommand`. So it
 * keeps finding new ones, and still has ever more tries for each.
 */
const SAMPLES_PER_ROOT_OF_VISITS = 2;

/**
 * A choice with more samples than this is crowded: it will never try each often, so it doubts less and stays with the
 * promising ones. New samples keep its seat out of lockstep, so none of its choices is made at random.
 */
const CROWD = 8;
const EXPLORATION_IN_CROWD = 0.3;

/** Past this, a tree is still refined but grows no more. */
const MAX_BYTES = 200_000_000;

/** Each with its share of the lists and maps that hold it. An arm's command is weighed apart. */
const ARM_BYTES = 250;
const CHOICE_BYTES = 500;
const NODE_BYTES = 400;

/** What the parts of one tree share. */
export class Tree {
  /** Goes up whenever a seat ends with a better or a worse score than it ever had. */
  era = 1;
  private bytes = 0;
  private readonly players = new Map<string, Player>();
  readonly fingerprint = new Fingerprint('is ignored');

  constructor(
    private readonly decision: Decision<unknown, unknown>,
    private readonly startScores: Scores,
  ) {}

  playerAt(seat: string): Player {
    let player = this.players.get(seat);
    if (player !== undefined) return player;
    this.players.set(seat, (player = new Player(seat, this.decision, this.startScores, () => this.era++)));
    return player;
  }

  get isFull(): boolean {
    return this.bytes >= MAX_BYTES;
  }

  hold(bytes: number): void {
    this.bytes += bytes;
  }
}

/** How a game ends if every seat plays its best from some command on. */
export interface Proof extends Result {
  /** The last era in which it holds. */
  readonly era: number;
}

export type Proven<Command> = Arm<Command> & { proof: Proof };

/** One command of one seat at one node. */
export class Arm<Command> {
  /** The iterations that played it. `visits` also counts those whose result its proof replaced. */
  plays = 0;
  visits = 0;
  mean = 0;
  private totalWeight = 0;
  /** How much the result of its latest selection counts. */
  weight = 1;
  /** How often it was legal here, which with hidden information is not every time. */
  offers = 0;
  /** Whether it was ever selected in a world that forbids it. */
  wasRefused = false;
  proof: Proof | undefined = undefined;
  next: Node<Command> | undefined = undefined;

  constructor(
    readonly choice: Choice<Command>,
    readonly index: number,
    readonly command: Command,
  ) {}

  isProvenIn(era: number): this is Proven<Command> {
    return this.proof !== undefined && this.proof.era >= era;
  }

  credit(reward: number): void {
    const { choice } = this;
    if (reward < choice.lowest) choice.lowest = reward;
    if (reward > choice.highest) choice.highest = reward;
    this.visits++;
    this.totalWeight += this.weight;
    this.mean += (reward - this.mean) * (this.weight / this.totalWeight);
  }
}

/** Sorts the arm that was tried most to the front, and of those the one that did best. */
export function byVisits<Command>(one: Arm<Command>, other: Arm<Command>): number {
  return other.visits - one.visits || other.mean - one.mean;
}

/** What one seat has learnt at one node. */
export class Choice<Command> {
  readonly arms: Arm<Command>[] = [];
  /** The commands of those arms that came from `sampleCommand`. */
  readonly samples: Command[] = [];
  private selections = 0;
  /** Rewards are scaled by the range seen here, so neither the unit of scores nor an outlier elsewhere matters. */
  lowest = Infinity;
  highest = -Infinity;
  /** As of the era `settledIn`: the best of its proven arms, and the proof of the whole choice. */
  sure: Proven<Command> | undefined = undefined;
  proof: Proof | undefined = undefined;
  settledIn = 0;
  wasTriedForEnds = false;
  private armsByHash: Map<number, Arm<Command>[]> | undefined = undefined;
  private hashed = 0;

  constructor(
    readonly player: Player,
    private readonly tree: Tree,
  ) {
    tree.hold(CHOICE_BYTES);
  }

  /** Never before the first selection, so the first arms are the listed commands, in order. */
  wantsSample(): boolean {
    return this.samples.length < SAMPLES_PER_ROOT_OF_VISITS * Math.sqrt(this.selections) && !this.tree.isFull;
  }

  addSample(command: Command): void {
    const known = this.arms.length;
    const arm = this.lookUp(command);
    if (arm.index === known) this.samples.push(arm.command);
  }

  get isCrowded(): boolean {
    return this.samples.length > CROWD;
  }

  /** Mixing needs a mean for every command to start from, and learns too slowly in a crowd. */
  get canMix(): boolean {
    return !this.isCrowded && this.selections >= 2 * this.arms.length;
  }

  /** The arms of the commands that one world allows. */
  offer(commands: readonly Command[]): Arm<Command>[] {
    const isNew = this.arms.length === 0;
    const offered = new Array<Arm<Command>>(commands.length);
    this.selections++;
    for (let place = 0, expected = 0; place < commands.length; place++) {
      const command = commands[place] as Command;
      const arm = (offered[place] = isNew ? this.add(command) : this.match(command, expected));
      arm.offers++;
      expected = arm.index + 1;
    }
    return offered;
  }

  /** An untried arm if there is one, else the one with the highest upper confidence bound. One proven for `era` comes last. */
  select(offered: readonly Arm<Command>[], random: RandomState, isSimultaneous: boolean, era: number): Arm<Command> {
    const { lowest, isCrowded } = this;
    const exploration = isCrowded ? EXPLORATION_IN_CROWD : EXPLORATION;
    const scale = this.highest > lowest ? this.highest - lowest : 1;
    // Ties go to the first at or after a random place.
    const favoured = randomInt(random, 0, offered.length - 1);
    let best!: Arm<Command>;
    let bestBound = -Infinity;
    let bestPlace = 0;
    let offers = 0;
    let doubt = 0;
    for (let place = 0; place < offered.length; place++) {
      const arm = offered[place]!;
      let bound = Infinity;
      if (arm.isProvenIn(era)) bound = -1;
      else if (arm.visits > 0) {
        // Most arms have the same count, and the logarithm is the dearest part of this loop.
        if (arm.offers !== offers) doubt = log((offers = arm.offers));
        bound = (arm.mean - lowest) / scale + exploration * Math.sqrt(doubt / arm.visits);
      }
      if (bound > bestBound || (bound === bestBound && bestPlace < favoured && place >= favoured)) {
        best = arm;
        bestBound = bound;
        bestPlace = place;
      }
    }
    const isAtRandom = isSimultaneous && !isCrowded && best.visits > 0 && randomFloat(random) < SHARE_AT_RANDOM;
    const chosen = isAtRandom ? offered[favoured]! : best;
    chosen.weight =
      chosen === best ? 1 : Math.min(MAX_WEIGHT, 1 + (offered.length * (1 - SHARE_AT_RANDOM)) / SHARE_AT_RANDOM);
    return chosen;
  }

  /** Commands are matched by value. Lists mostly come in the same order, so the expected arm is tried first. */
  private match(command: Command, expected: number): Arm<Command> {
    const arm = this.arms[expected];
    return arm !== undefined && equalJson(arm.command, command) ? arm : this.lookUp(command);
  }

  private lookUp(command: Command): Arm<Command> {
    const { arms } = this;
    const armsByHash = (this.armsByHash ??= new Map<number, Arm<Command>[]>());
    for (; this.hashed < arms.length; this.hashed++) {
      const arm = arms[this.hashed]!;
      const hash = this.tree.fingerprint.slotOf(arm.command);
      const alike = armsByHash.get(hash);
      if (alike === undefined) armsByHash.set(hash, [arm]);
      else alike.push(arm);
    }
    const alike = armsByHash.get(this.tree.fingerprint.slotOf(command));
    return alike?.find((arm) => equalJson(arm.command, command)) ?? this.add(command);
  }

  private add(command: Command): Arm<Command> {
    if (this.tree.isFull) return new Arm(this, this.arms.length, command);
    const arm = new Arm(this, this.arms.length, cloneJson(command));
    this.tree.hold(ARM_BYTES + weighJson(command));
    this.arms.push(arm);
    return arm;
  }
}

export class Node<Command> {
  private readonly choices: Choice<Command>[] = [];
  private branches: Map<Arm<Command>, Node<Command>> | undefined = undefined;
  private arrivals = 0;

  constructor(private readonly tree: Tree) {
    tree.hold(NODE_BYTES);
  }

  choiceOf(seat: string): Choice<Command> {
    for (const choice of this.choices) if (choice.player.seat === seat) return choice;
    const choice = new Choice<Command>(this.tree.playerAt(seat), this.tree);
    this.choices.push(choice);
    return choice;
  }

  /**
   * The node after the batch that ends `path`, or `undefined` where the tree ends. A batch leads from its first arm's
   * `next` along one branch for each further arm. The tree grows on an arm's second visit; if `isEager`, on its first,
   * unless its own node is new.
   */
  expand(path: readonly Arm<Command>[], batchSize: number, isEager: boolean): Node<Command> | undefined {
    const first = path[path.length - batchSize]!;
    if (first.visits === 0 && !(isEager && first.offers > 1)) return undefined;
    let node = (first.next ??= this.grow());
    for (let index = path.length - batchSize + 1; node !== undefined && index < path.length; index++) {
      const arm = path[index]!;
      const branches = (node.branches ??= new Map<Arm<Command>, Node<Command>>());
      node = branches.get(arm);
      if (node !== undefined) continue;
      const branch = this.grow();
      if (branch !== undefined) branches.set(arm, branch);
    }
    // Filling a node costs an arm for each command, which among many commands pays only if the search keeps coming back.
    return node !== undefined && node.arrivals++ >= first.choice.arms.length >> 4 ? node : undefined;
  }

  private grow(): Node<Command> | undefined {
    return this.tree.isFull ? undefined : new Node(this.tree);
  }
}
