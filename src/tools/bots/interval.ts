import { cos, sin, tan } from '../../mechanics/math/angles.js';

/** The mean of a series and its confidence interval, in a fixed space. */
export class Series {
  count = 0;
  private total = 0;
  /** The sum of the squared distances from the mean. */
  private squares = 0;

  add(sample: number): void {
    const distance = this.count === 0 ? 0 : sample - this.total / this.count;
    this.squares += (distance * distance * this.count) / (this.count + 1);
    this.total += sample;
    this.count++;
  }

  /**
   * By Student's t, of two samples or more. A few samples often agree by chance, so the spread is taken as if one had
   * also been `step` too high, and one as much too low.
   */
  interval(confidence: number, step: number): { mean: number; low: number; high: number } {
    const { count } = this;
    const mean = this.total / count;
    const variance = (this.squares + 2 * step * step) / (count - 1);
    const margin = criticalT(confidence, count - 1) * Math.sqrt(variance / count);
    return { mean, low: mean - margin, high: mean + margin };
  }
}

/** Bisects on the angle whose tangent is t / √freedom, since that is bounded and t is not. */
function criticalT(confidence: number, freedom: number): number {
  let angle = Math.PI / 4;
  for (let step = Math.PI / 8; step > Number.EPSILON; step /= 2) {
    angle += shareWithin(angle, freedom) < confidence ? step : -step;
  }
  return Math.sqrt(freedom) * tan(angle);
}

/** The share of Student's distribution between -t and t. For whole degrees of freedom it is a finite series in the cosine. */
function shareWithin(angle: number, freedom: number): number {
  const cosine = cos(angle);
  const isOdd = freedom % 2 === 1;
  let series = 0;
  for (let power = freedom % 2, term = isOdd ? cosine : 1; power <= freedom - 2; power += 2) {
    series += term;
    term *= (cosine * cosine * (power + 1)) / (power + 2);
  }
  return isOdd ? (angle + sin(angle) * series) / (Math.PI / 2) : sin(angle) * series;
}
