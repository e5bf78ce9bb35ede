/** Where a game has `sampleCommand`, a choice starts from the listed commands and takes on samples as it is visited. */
import { quoteJson } from '../../../base/describe.js';
import { equalJson } from '../../../base/json/equal.js';
import { hasOwn, isRecord, setOwn } from '../../../base/json/value.js';
import { randomInt } from '../../../mechanics/random/draw.js';
import type { RandomState } from '../../../mechanics/random/state.js';
import { readSampleCommand } from '../../../session/rules.js';
import type { Decision } from '../decision.js';
import { byVisits, type Choice } from './tree.js';

export class Sampler<State, Command> {
  constructor(
    private readonly decision: Decision<State, Command>,
    private readonly random: RandomState,
  ) {}

  widen(listed: readonly Command[], choice: Choice<Command>, state: State): Command[] {
    if (listed.length + choice.samples.length === 0) choice.addSample(this.sample(state, choice.player.seat));
    else if (choice.wantsSample()) choice.addSample(this.propose(choice, state));
    return listed.concat(choice.samples);
  }

  sample(state: State, seat: string): Command {
    const { decision } = this;
    const command = readSampleCommand(decision.calls.to('sampleCommand', seat), state, seat, this.random);
    if (decision.isLegal(state, seat, command)) return command;
    throw new Error(`it gave ${quoteJson(command)}, which isCommandLegal refuses`);
  }

  /** A fresh sample, or half the time the best command so far with some parts of one, if that is new and legal. */
  private propose({ player, arms }: Choice<Command>, state: State): Command {
    const sample = this.sample(state, player.seat);
    if (arms.length === 0 || randomInt(this.random, 0, 1) === 0) return sample;
    const best = arms.reduce((one, other) => (byVisits(one, other) > 0 ? other : one)).command;
    const variant = blend(best, sample, this.random) as Command;
    return !equalJson(variant, best) && this.decision.isLegal(state, player.seat, variant) ? variant : sample;
  }
}

/**
 * A command with about a third of its parts taken from another, where the two have the same shape. Commands
 * too varied to list are mostly made of parts, such as an order for each unit, and a good one is close to a better one.
 */
function blend(good: unknown, other: unknown, random: RandomState): unknown {
  if (Array.isArray(good) && Array.isArray(other)) {
    return good.map((item: unknown, index) => (index < other.length ? blend(item, other[index], random) : item));
  }
  if (isRecord(good) && isRecord(other) && Object.keys(good).every((key) => hasOwn(other, key))) {
    const blended = {};
    for (const key of Object.keys(good)) setOwn(blended, key, blend(good[key], other[key], random));
    return blended;
  }
  return randomInt(random, 0, 2) === 0 ? other : good;
}
