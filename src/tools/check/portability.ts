/**
 * A rule gives the same answer on every machine. When one makes a call that another machine would answer otherwise, it
 * is run again as on that machine. To play a turn again takes a copy of the state, so only examined turns are; a quick
 * game is played again as a whole.
 */
import { copyJson } from '../../base/json/copy.js';
import { STATE } from '../../base/json/rules.js';
import type { AnyGame, RuleName } from '../../protocol/game.js';
import type { Rule } from '../direct/calls.js';
import { effortOf } from './budget.js';
import { addDissent, type Ambient, type Dissent } from './machines/ambient.js';
import { copyWithLinks } from './saving.js';
import { attempt, expectSame, Violation, violationOf } from './violation.js';

/** No replay or view holds what these return. */
const UNRECORDED: readonly RuleName[] = ['sampleCommand', 'whyIllegal', 'clone'];

/** The effort of running a rule again, apart from its answer. */
const RERUN_EFFORT = 10;

export class Portability {
  /** The first since this was cleared. It is not thrown, since a throw from `isCommandLegal` counts as a refusal. */
  finding: Violation | undefined;
  isExamining = false;
  /** How many calls that make a state have met dissent, and all of that dissent. */
  doubts = 0;
  private readonly dissent: Dissent = new Map();

  constructor(private readonly ambient: Ambient) {}

  /** The rule, run again wherever it meets dissent. The first time is a surprise, and is left to whoever looks into that. */
  watch(game: AnyGame, name: RuleName, rule: Rule): Rule {
    if (UNRECORDED.includes(name)) return rule;
    const { ambient } = this;
    const playsTurn = name === 'resolveTurn' || name === 'resolveInterrupt';
    const makesState = playsTurn || name === 'create';
    const copyOf = (values: unknown[]): unknown[] =>
      makesState ? (copyWithLinks(values) as unknown[]) : [values[0], ...(copyWithLinks(values.slice(1)) as unknown[])];
    let hasMetDissent = false;
    return (...values) => {
      const kept = hasMetDissent && (!playsTurn || this.isExamining) ? copyOf(values) : undefined;
      const answer = rule(...values);
      const { dissent } = ambient;
      // Before the end, scores are only advice to bots.
      if (!dissent || (name === 'scores' && game.participants(values[0]).length > 0)) return answer;
      hasMetDissent = true;
      if (makesState) this.noteDoubt(dissent);
      const label = makesState ? 'state' : `${name}(state${values.length > 1 ? `, "${values[1] as string}"` : ''})`;
      const expected = kept && !this.finding ? attempt(() => copyJson(answer ?? null, label, STATE)) : undefined;
      if (expected === undefined || expected instanceof Violation) return answer;
      ambient.effort += dissent.size * (RERUN_EFFORT + effortOf(expected));
      this.finding = this.compare(dissent, `${name} calls`, () => {
        expectSame(rule(...copyOf(kept!)) ?? null, expected, label);
      });
      return answer;
    };
  }

  /** `expectSameGame` plays a whole game again, and throws if it ends otherwise. */
  compareGames(expectSameGame: () => void): Violation | undefined {
    return this.compare(this.dissent, 'the rules call', expectSameGame);
  }

  private noteDoubt(dissent: Dissent): void {
    this.doubts++;
    for (const [machine, calls] of dissent) for (const call of calls) addDissent(this.dissent, machine, call);
  }

  private compare(dissent: Dissent, caller: string, expectNoChange: () => void): Violation | undefined {
    for (const [machine, calls] of dissent) {
      const changeIf = (isVaried: (call: string) => boolean): Violation | undefined =>
        this.ambient.on(machine, isVaried, () => violationOf(expectNoChange));
      const change = changeIf(() => true);
      // What changes at home too breaks another law.
      if (!change || violationOf(expectNoChange)) continue;
      const culprit = [...calls].find((one) => changeIf((call) => call === one)?.message === change.message);
      return change.revise(
        'not_portable',
        `${caller} ${culprit ?? [...calls].join(' and ')}; ${machine.where}`,
        machine.cure,
      );
    }
    return undefined;
  }
}
