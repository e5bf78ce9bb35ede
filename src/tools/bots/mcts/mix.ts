/**
 * Regret matching, for seats that act at once at the root. Each plays a command in proportion to how much better that
 * would have done so far. Where seats are opposed, the average of those policies cannot be exploited.
 */
import { randomFloat } from '../../../mechanics/random/draw.js';
import type { RandomState } from '../../../mechanics/random/state.js';
import type { Arm, Choice, Tree } from './tree.js';

/** The share of choices that are made at random, for all the seats of a turn together. */
const EXPLORING = 0.6;

/**
 * Regret below 0 fades, by this many rounds' share of it in each, so that a command comes back soon when the others
 * change theirs. To drop it at once would favour commands whose results vary most.
 */
const FORGIVEN = 4;

/** A chance below this share of the highest is taken for what is left of early guesses. */
const NEGLIGIBLE = 0.005;

const CELL_BYTES = 200;

/** What a seat has learnt of one command. */
class Option {
  regret = 0;
  /** In this iteration: its chance by the policy, and the reward that it would have earned. */
  chance = 0;
  estimate = 0;
  /** Those two, averaged over the iterations. */
  meanChance = 0;
  meanEstimate = 0;
}

/** The rewards of one command against one batch of the others' commands. */
interface Cell {
  readonly option: Option;
  count: number;
  mean: number;
}

export type Mixes<Command> = Map<Choice<Command>, Mix<Command>>;

export class Mix<Command> {
  /** The chance of its latest choice by the policy, over the chance with which it was drawn. */
  likelihood = 1;
  private readonly options: Option[] = [];
  private readonly cellsByOthers = new Map<number, Cell[]>();
  private offered: readonly Arm<Command>[] = [];
  private rounds = 0;
  private totalWeight = 0;
  private totalLikelihood = 0;

  constructor(private readonly tree: Tree) {}

  select(offered: readonly Arm<Command>[], random: RandomState, seats: number): Arm<Command> {
    this.offered = offered;
    let regret = 0;
    for (const arm of offered) regret += Math.max(0, this.optionOf(arm).regret);
    const exploring = EXPLORING / seats;
    const chances = offered.map((arm) => {
      const option = this.optionOf(arm);
      option.chance = regret > 0 ? Math.max(0, option.regret) / regret : 1 / offered.length;
      return (1 - exploring) * option.chance + exploring / offered.length;
    });
    const untried = offered.findIndex((arm) => arm.visits === 0);
    const place = untried === -1 ? draw(chances, random) : untried;
    const arm = offered[place]!;
    this.likelihood = this.optionOf(arm).chance / chances[place]!;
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
    // A command's mean stands in for what it would have earned against this batch, and counts as one such result.
    for (const arm of this.offered) this.optionOf(arm).estimate = arm.mean;
    for (const { option, count, mean } of this.record(this.optionOf(played), reward, others)) {
      option.estimate += (mean - option.estimate) * (count / (count + 1));
    }
    let expected = 0;
    for (const arm of this.offered) expected += this.optionOf(arm).chance * this.optionOf(arm).estimate;
    // Later rounds know more.
    const weight = ++this.rounds * this.rounds;
    const part = weight / (this.totalWeight += weight);
    const likelyPart = likelihood && (weight * likelihood) / (this.totalLikelihood += weight * likelihood);
    for (const arm of this.offered) {
      const option = this.optionOf(arm);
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

  private record(option: Option, reward: number, others: number): Cell[] {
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

  private optionOf({ index }: Arm<Command>): Option {
    return (this.options[index] ??= new Option());
  }
}

/** A place, drawn by chances that add up to 1. */
export function draw(chances: readonly number[], random: RandomState): number {
  let left = randomFloat(random);
  const place = chances.findIndex((chance) => (left -= chance) < 0);
  return Math.max(0, place);
}
