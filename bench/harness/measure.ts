/** Sides warm up, then take turns to run short samples, so that a drift in the machine's speed hits all alike. */
import type { Side } from './side.js';

const WARM_UP_MS = 300;
const SAMPLE_MS = 40;
const SAMPLES = 9;

/** The median milliseconds per call, for each side. */
export async function measure(sides: readonly Side[], cpu: boolean): Promise<number[]> {
  const runs = [];
  for (const side of sides) runs.push({ side, calls: await warmUp(side, cpu), samples: [] as number[] });
  for (let round = 0; round < SAMPLES; round++) {
    for (const { side, calls, samples } of runs) samples.push((await side.ask('time', calls, cpu)) / calls);
  }
  return runs.map(({ samples }) => samples.sort((a, b) => a - b)[SAMPLES >> 1]!);
}

/** Returns how many calls fill a sample. */
async function warmUp(side: Side, cpu: boolean): Promise<number> {
  let calls = 1;
  for (let spent = 0; spent < WARM_UP_MS;) {
    const took = await side.ask('time', calls, cpu);
    spent += took;
    calls = Math.ceil(calls * Math.min(10, SAMPLE_MS / took));
  }
  return calls;
}
