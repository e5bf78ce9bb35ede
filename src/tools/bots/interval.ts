const CONFIDENCE = 0.95;

/** The mean of two or more samples, and its 95% confidence interval by Student's t. */
export function meanWithInterval(samples: readonly number[]): { mean: number; low: number; high: number } {
  const count = samples.length;
  const mean = sum(samples) / count;
  const variance = sum(samples.map((sample) => (sample - mean) ** 2)) / (count - 1);
  const margin = criticalT(count - 1) * Math.sqrt(variance / count);
  return { mean, low: mean - margin, high: mean + margin };
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Bisects on the angle whose tangent is t / √freedom, since that is bounded and t is not. */
function criticalT(freedom: number): number {
  let angle = Math.PI / 4;
  for (let step = Math.PI / 8; step > Number.EPSILON; step /= 2) {
    angle += shareWithin(angle, freedom) < CONFIDENCE ? step : -step;
  }
  return Math.sqrt(freedom) * Math.tan(angle);
}

/** The share of Student's distribution between -t and t. For whole degrees of freedom it is a finite series in the cosine. */
function shareWithin(angle: number, freedom: number): number {
  const cosine = Math.cos(angle);
  const isOdd = freedom % 2 === 1;
  let series = 0;
  for (let power = freedom % 2, term = isOdd ? cosine : 1; power <= freedom - 2; power += 2) {
    series += term;
    term *= (cosine * cosine * (power + 1)) / (power + 2);
  }
  return isOdd ? (angle + Math.sin(angle) * series) / (Math.PI / 2) : Math.sin(angle) * series;
}
