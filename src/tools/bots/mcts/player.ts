/** What the scores at the end of an iteration mean for one seat. */
import type { Decision, Scores } from '../decision.js';

/** Each turn fades a gain or loss by too little to outweigh any score. Without it, a bot sure to win never would. */
const FADE_PER_TURN = 5e-14;

/** Rewards are this much smaller than scores, so that no difference of differences overflows. */
const SHRINK = 8;

export interface Result {
  readonly scores: Scores;
  /** Counted from the root. */
  readonly turns: number;
}

export class Player {
  /** Its score when the search began, and the range of those that it has ended with. */
  private readonly start: number;
  private lowest = Infinity;
  private highest = -Infinity;
  /** A hash of the rises and falls of its score, from one result that it followed to the next. Partners have the same. */
  trend = 0;
  private latest = NaN;

  constructor(
    readonly seat: string,
    private readonly decision: Decision<unknown, unknown>,
    startScores: Scores,
    private readonly onNewRange: () => void,
  ) {
    this.start = this.scoreIn(startScores);
  }

  /** What it gained since the search began. */
  rewardOf({ scores, turns }: Result): number {
    const score = this.scoreIn(scores);
    if (score < this.lowest || score > this.highest) {
      this.lowest = Math.min(this.lowest, score);
      this.highest = Math.max(this.highest, score);
      this.onNewRange();
    }
    return (score - this.start) * (1 - turns * FADE_PER_TURN);
  }

  follow({ scores }: Result): void {
    const score = this.scoreIn(scores);
    this.trend = (Math.imul(this.trend, 0x2f0b4c47) + Math.sign(score - this.latest)) | 0;
    this.latest = score;
  }

  /** The score that a mean reward stands for. */
  scoreFor(reward: number): number {
    return (this.start + reward) * SHRINK;
  }

  /**
   * A game does not say what a win is. So a win is the best score that the seat has had in this search, and a loss is
   * the worst unless it is ahead with that, or to end behind another seat with nothing gained, or with no score above 0.
   */
  verdictOn({ scores }: Result): 'win' | 'loss' | undefined {
    const { start, lowest, highest } = this;
    const score = this.scoreIn(scores);
    const lead = this.decision.leadOf(scores, this.seat) ?? 0;
    if (lead < 0 && score <= Math.max(start, 0)) return 'loss';
    const isAhead = lead === 0 ? score > start : lead > 0;
    if (score === highest) return isAhead || lowest < highest ? 'win' : undefined;
    return score === lowest && !isAhead ? 'loss' : undefined;
  }

  /** Below 0 if it prefers the first: for its score, or else as the quicker, unless it is a loss. */
  compare(one: Result, other: Result): number {
    const byScore = this.scoreIn(other.scores) - this.scoreIn(one.scores);
    if (byScore !== 0 || one.turns === other.turns) return byScore;
    return this.verdictOn(one) === 'loss' ? other.turns - one.turns : one.turns - other.turns;
  }

  private scoreIn(scores: Scores): number {
    const score = this.decision.scoreOf(scores, this.seat);
    return (Number.isFinite(score) ? score : Math.sign(score) * Number.MAX_VALUE) / SHRINK;
  }
}
