import { runSettlementCascade, type SettlementJob, type SettlementResult } from 'quiesce';

interface Blast extends SettlementJob {
  kind: 'explode' | 'damage' | 'wound' | 'stun' | 'smoke';
  x: number;
  y: number;
  from?: string;
}

const SIZE = 12;
const GUARD = { x: 2, y: 1 };

/** A floor of barrels goes up from one corner. Two blasts reach the guard in one wave, which the audit notices. */
export function sampleResult(): SettlementResult<null, Blast> {
  const barrel = (x: number, y: number): Blast => ({ kind: 'explode', key: `barrel ${x},${y}`, policy: 'once', x, y });
  return runSettlementCascade<null, Blast>(
    null,
    [barrel(0, 0)],
    ({ kind, key, x, y }, { enqueue, nest, defer }) => {
      if (kind === 'damage') for (const effect of ['wound', 'stun'] as const) nest({ kind: effect, key, x, y });
      if (kind !== 'explode') return;
      if (x === y && x < 3) defer({ kind: 'smoke', key: `${x},${y}`, x, y });
      for (const next of [barrel(x + 1, y), barrel(x, y + 1)]) {
        if (next.x === GUARD.x && next.y === GUARD.y) enqueue({ kind: 'damage', key: 'guard', ...GUARD, from: key });
        else if (next.x < SIZE && next.y < SIZE) enqueue(next);
      }
    },
    { maxSteps: 1000, trace: 'full' },
  );
}
