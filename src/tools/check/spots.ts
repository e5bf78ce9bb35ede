/**
 * An examined game stops when its budget does, which in a large game is in the opening. So single turns, drawn evenly
 * from all along the bare games, are examined too. These _spot checks_ are at least `LEAST_SPOTS`, whatever they cost.
 */
import { randomFloat } from '../../mechanics/random/draw.js';
import type { RandomState } from '../../mechanics/random/state.js';
import type { TurnRecord } from '../../session/session.js';
import { Budget } from './budget.js';
import { examine } from './examine.js';
import type { Moment } from './moment.js';
import { hasFailed, playBare, type Playthrough } from './play.js';
import type { Player } from './players.js';
import type { Subject } from './subject.js';

/** So many all miss a fault of one state in twenty from fewer than one seed in a hundred. */
const LEAST_SPOTS = 100;

export class Spots {
  /** The effort of all so far. */
  readonly budget = new Budget();
  /** Of the bare games' budget: what they have spent themselves, and at how much of that the next check is due. */
  private passed = 0;
  private due = 0;

  /** `subject` has the bare games' budget. `allowance` is what the checks may spend, if that buys enough of them. */
  constructor(
    private readonly subject: Subject,
    private readonly allowance: number,
    private readonly effort: number,
    private readonly random: RandomState,
  ) {}

  /** Plays a bare game, which ends with the first turn that fails its check. With `only`, that is the one turn checked. */
  play(seed: number, player: Player, only?: number): { bare: Playthrough; spot: Playthrough | undefined } {
    const { budget } = this.subject;
    let { spent } = budget;
    let spot: Playthrough | undefined;
    const bare = playBare(this.subject, seed, (moment) => {
      const turn = spot ? undefined : player(moment);
      this.passed += budget.spent - spent;
      ({ spent } = budget);
      if (turn && (only === undefined ? this.passed >= this.due : moment.revision === only)) {
        spot = this.check(moment, turn);
      }
      return turn;
    });
    return { bare, spot: spot && { ...spot, turns: bare.turns } };
  }

  private check(moment: Moment, turn: TurnRecord): Playthrough | undefined {
    const { subject, budget } = this;
    const { spent } = budget;
    const player: Player = ({ revision }) => (revision === turn.revision ? { ...turn } : undefined);
    const spot = subject.ambient.asRoutine(() => examine({ ...subject, budget }, moment, player));
    this.due += this.gapAfter(budget.spent - spent);
    return hasFailed(spot) ? spot : undefined;
  }

  /** Uneven, so as not to keep step with a game, and shorter where the budget also goes to playing games again. */
  private gapAfter(cost: number): number {
    const { limit, spent } = this.subject.budget;
    const share = Math.min(cost / this.allowance, 1 / Math.max(1, LEAST_SPOTS * this.effort));
    return 2 * randomFloat(this.random) * share * limit * ((this.passed + 1) / (spent + 1));
  }
}
