/**
 * Regret matching, for seats that act at once at the root. Each plays a command in proportion to how much better that
 * would have done so far. Where seats are opposed, the average of those policies cannot be exploited.
 */
import { randomFloat, randomPick } from '../../../mechanics/random/draw.js';
import type { RandomState } from '../../../mechanics/random/state.js';
import type { Arm, Choice, Tree } from './tree.js';

/** The share of choices that are made at random, for all the seats of a turn together. */
const EXPLORING = 0.6;

/**
 * How fast regret below 0 fades, so that a command comes back soon when the others change theirs. To drop it at once
 * would favour the commands whose results vary most.
 */
const FORGIVEN = 5;

/** A chance below this share of the highest is taken for what is left of early guesses. */
const NEGLIGIBLE = 0.005;

const CELL_BYTES = 200;

/** What a seat has learnt of one command. */
class Option<Command> {
  regret = 0;
  /** In this iteration: its chance by the policy, and the reward that it would have earned. */
  chance = 0;
  estimate = 0;
  /** Those two, averaged over the iterations. */
  meanChance = 0;
  meanEstimate = 0;

  constructor(readonly arm: Arm<Command>) {}
}

/** The rewards of one command against one batch of the others' commands. */
interface Cell {
  readonly option: Option<unknown>;
  count: number;
  mean: number;
}

export type Mixes<Command> = Map<Choice<Command>, Mix<Command>>;

export class Mix<Command> {
  /** The chance of its latest choice by the policy, over the chance with which it was drawn. */
  likelihood = 1;
  private readonly options: Option<Command>[] = [];
  private readonly cellsByOthers = new Map<number, Cell[]>();
  private offered: Option<Command>[] = [];
  private rounds = 0;
  private totalWeight = 0;

  constructor(private readonly tree: Tree) {}

  select(offered: readonly Arm<Command>[], random: RandomState, seats: number): Arm<Command> {
    this.offered = offered.map((arm) => this.optionOf(arm));
    let regret = 0;
    for (const option of this.offered) regret += Math.max(0, option.regret);
    for (const option of this.offered) {
      option.chance = regret > 0 ? Math.max(0, option.regret) / regret : 1 / offered.length;
      // Its mean stands in for what it would earn against the others' batch, and counts as one such result.
      option.estimate = option.arm.mean;
    }
    const exploring = EXPLORING / seats;
    const { arm, chance } =
      randomFloat(random) < exploring
        ? randomPick(random, this.offered)
        : draw(this.offered, ({ chance }) => chance, random);
    this.likelihood = chance / ((1 - exploring) * chance + exploring / offered.length);
    arm.weight = 1;
    return arm;
  }

  /** Learns from the reward of the arm that it selected. */
  learn(played: Arm<Command>, reward: number, batch: readonly Arm<Command>[], mixes: Mixes<Command>): void {
    let others = 0;
    // What the others only played to explore must not count as their policy.
    let likelihood = 1;
    for (const { choice, index } of batch) {
      if (choice === played.choice) continue;
      others = (Math.imul(others, 0x2f0b4c47) + index) & 0x3fffffff;
      likelihood *= mixes.get(choice)?.likelihood ?? 1;
    }
    for (const { option, count, mean } of this.record(this.optionOf(played), reward, others)) {
      option.estimate += (mean - option.estimate) * (count / (count + 1));
    }
    let expected = 0;
    for (const { chance, estimate } of this.offered) expected += chance * estimate;
    // The nth round counts n times, since later rounds know more.
    const part = 2 / (++this.rounds + 1);
    const weight = this.rounds * likelihood;
    const likelyPart = weight > 0 ? weight / (this.totalWeight += weight) : 0;
    for (const option of this.offered) {
      option.regret += likelihood * (option.estimate - expected);
      if (option.regret < 0) option.regret *= this.rounds / (this.rounds + FORGIVEN);
      option.meanChance += (option.chance - option.meanChance) * part;
      option.meanEstimate += (option.estimate - option.meanEstimate) * likelyPart;
    }
  }

  /** For each arm, its mean reward and a weight to play it by. */
  conclude(arms: readonly Arm<Command>[]): { reward: number; weight: number }[] {
    const options = arms.map((arm) => this.optionOf(arm));
    const least = NEGLIGIBLE * options.reduce((most, { meanChance }) => Math.max(most, meanChance), 0);
    return options.map(({ meanChance, meanEstimate }) => ({
      reward: meanEstimate,
      weight: meanChance < least ? 0 : meanChance,
    }));
  }

  private record(option: Option<Command>, reward: number, others: number): Cell[] {
    const cells = this.cellsByOthers.get(others) ?? [];
    const cell = cells.find((known) => known.option === option);
    if (cell !== undefined) cell.mean += (reward - cell.mean) / ++cell.count;
    else if (!this.tree.isFull) {
      cells.push({ option, count: 1, mean: reward });
      this.cellsByOthers.set(others, cells);
      this.tree.hold(CELL_BYTES);
    }
    return cells;
  }

  /** An arm that a full tree had no room for is new each time, and shares its index with others. */
  private optionOf(arm: Arm<Command>): Option<Command> {
    const known = this.options[arm.index];
    return known?.arm === arm ? known : (this.options[arm.index] = new Option(arm));
  }
}

/** One of the items, whose chances add up to 1. */
export function draw<Item>(items: readonly Item[], chanceOf: (item: Item) => number, random: RandomState): Item {
  let left = randomFloat(random);
  return items.find((item) => (left -= chanceOf(item)) < 0) ?? items[0]!;
}
