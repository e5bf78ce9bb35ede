/**
 * A command that is not listed is refused, or does no more than a listed one. So storing an unchecked field is a fault,
 * and ignoring it is not.
 */
import { quoteJson } from '../../base/describe.js';
import { cloneJson } from '../../base/json/clone.js';
import { findDifference } from '../../base/json/difference.js';
import { equalJson, includesJson } from '../../base/json/equal.js';
import { randomInt, randomPick } from '../../mechanics/random/draw.js';
import type { RandomState } from '../../mechanics/random/state.js';
import { objectionTo, readCommand, readLegalCommands, resolveState } from '../../session/rules.js';
import { effortOf } from './budget.js';
import { expectUnchanged, type Moment, randomAt, viewOf } from './moment.js';
import { JUNK, mutate } from './mutate.js';
import type { Subject } from './subject.js';
import { attempt, causeOf, Violation, violationOf } from './violation.js';

/** How many commands of earlier turns and other seats are kept to offer. */
const REMEMBERED = 200;

/** The effort of offering one command. */
const PROBE_EFFORT = 12;

const ADVICE =
  'A client may send any JSON, so check every field. If legalCommands is not the whole list, define sampleCommand.';

const REASON_ADVICE = 'It is asked about all that isCommandLegal refuses, which may be any JSON.';

/** A command to offer, and the listed one that it is most likely to play as. */
type Probe = readonly [command: unknown, like: unknown];

/** It remembers what was listed, so it serves one game. */
export class Prober {
  private readonly seen = new Map<string, unknown>();

  constructor(private readonly subject: Subject) {}

  /** Offers each acting seat up to `count` commands of each sort. */
  probe(moment: Moment, count: number): Violation | undefined {
    const { game, budget } = this.subject;
    // Then the turn waits for an interrupt, and there is no batch to compare.
    if (moment.participants.some((seat) => viewOf(moment, seat).legalCommands.length === 0)) return undefined;
    const working = cloneJson(moment.state);
    const random = randomAt(moment, 'unlisted');
    this.remember(moment, working, random, count);
    const foreign = [...this.seen.values()];
    for (const seat of moment.participants) {
      const { legalCommands: listed, legalInterrupts } = viewOf(moment, seat);
      const probes = [...some(foreign, count, random), ...some(JUNK, count, random)].map((command): Probe => [
        command,
        listed[0],
      ]);
      const mutations = randomAt(moment, seat);
      for (let done = 0; done < count; done++) {
        const like = randomPick(mutations, listed);
        probes.push([mutate(like, moment.state, mutations), like]);
      }
      budget.spend(PROBE_EFFORT * probes.length);
      const judge = this.judgeOf(moment, seat);
      for (const [command, like] of probes) {
        if (includesJson(listed, command) || includesJson(legalInterrupts, command)) continue;
        if (objectionTo(game, working, seat, command) !== undefined) continue;
        const violation = attempt(() => readCommand(command)) instanceof Violation ? undefined : judge(command, like);
        if (violation) return violation;
      }
    }
    return undefined;
  }

  /** A seat that does not act is asked too, since its list is of the cards that it holds. It need not have an answer. */
  private remember(moment: Moment, working: unknown, random: RandomState, count: number): void {
    const { seen, subject } = this;
    for (const seat of moment.seats) {
      const listed = moment.participants.includes(seat)
        ? viewOf(moment, seat).legalCommands
        : attempt(() => readLegalCommands(subject.game, cloneJson(working), seat));
      if (listed instanceof Violation) continue;
      for (const command of some(listed, count, random)) seen.set(JSON.stringify(command), command);
    }
    for (const text of seen.keys()) if (seen.size > REMEMBERED) seen.delete(text);
  }

  /** Plays an accepted command, while the other seats play their first. What listed ones lead to is worked out once. */
  private judgeOf(moment: Moment, seat: string): (...probe: Probe) => Violation | undefined {
    const { game, budget } = this.subject;
    const play = (own: unknown): unknown => {
      budget.spend(effortOf(moment.state) / 4 + PROBE_EFFORT);
      const intents = moment.participants.map((participantId) => {
        const command = participantId === seat ? own : viewOf(moment, participantId).legalCommands[0];
        return { participantId, submissionId: 'probe', command };
      });
      return attempt(() => resolveState(game, cloneJson(moment.state), intents));
    };
    const outcomes = new Map<unknown, unknown>();
    const outcomeOf = (listed: unknown): unknown => {
      if (!outcomes.has(listed)) outcomes.set(listed, play(listed));
      return outcomes.get(listed);
    };
    return (command, like) => {
      const outcome = play(command);
      const fails = outcome instanceof Violation;
      const matches = (listed: unknown): boolean => {
        const other = outcomeOf(listed);
        return other instanceof Violation ? fails : !fails && equalJson(outcome, other);
      };
      if (matches(like) || viewOf(moment, seat).legalCommands.some(matches)) return undefined;
      const nearest = outcomeOf(like);
      const effect = fails
        ? `then ${outcome.message}`
        : 'no listed command leads to the same state' +
          (nearest instanceof Violation
            ? ''
            : `; beside ${quoteJson(like)}, ${findDifference(outcome, nearest, 'state')?.text}`);
      const fact = `isCommandLegal accepts the unlisted ${quoteJson(command)} from seat "${seat}", and ${effect}`;
      return new Violation('illegal_accepted', fact, { advice: ADVICE, ...(fails && causeOf(outcome)) });
    };
  }
}

/** `whyIllegal` is asked about whatever was refused, junk too, and only reads. */
export function checkReasons({ game, budget }: Subject, moment: Moment, count: number): void {
  const working = cloneJson(moment.state);
  for (const seat of moment.participants) {
    const random = randomAt(moment, `reasons ${seat}`);
    const { legalCommands: listed, legalInterrupts } = viewOf(moment, seat);
    const commands = [...some(JUNK, count, randomAt(moment, 'junk'))];
    for (let done = 0; done < count; done++) {
      const like = listed.length > 0 ? randomPick(random, listed) : game.sampleCommand?.(working, seat, random);
      commands.push(mutate(like ?? null, working, random));
    }
    budget.spend(PROBE_EFFORT * commands.length);
    for (const command of commands) {
      if (includesJson(legalInterrupts, command) || !objectionTo(game, working, seat, command)) continue;
      const violation = violationOf(() => game.whyIllegal!(working, seat, cloneJson(command)));
      if (violation) throw violation.revise('threw', `seat "${seat}" sent ${quoteJson(command)}`, REASON_ADVICE);
    }
  }
  expectUnchanged(working, moment.state, 'whyIllegal');
}

/** All, or a run of `count` from a random place. */
function some(items: readonly unknown[], count: number, random: RandomState): readonly unknown[] {
  if (items.length <= count) return items;
  const first = randomInt(random, 0, items.length - 1);
  return Array.from({ length: count }, (_, index) => items[(first + index) % items.length]);
}
