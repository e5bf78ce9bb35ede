import {
  type PausedSettlement,
  resumeSettlementCascade,
  runSettlementCascade,
  type SettlementJob,
  type SettlementResolver,
  type SettlementResult,
  type SettlementTraceEntry,
} from 'quiesce';
import { type Board, type Card, CARDS, type Creature, foeOf, LANES, type Seat } from './table.js';

interface Spot {
  seat: Seat;
  lane: number;
}

export type Job = SettlementJob &
  (
    | { kind: 'play' | 'strike' | 'death'; at: Spot; card: Card }
    | { kind: 'damage'; at: Spot; amount: number }
    | { kind: 'wound'; seat: Seat; amount: number }
    | { kind: 'curse'; seat: Seat }
  );
export type Trace = SettlementTraceEntry<Job>[];
export type Outcome = SettlementResult<Board, Job>;

const nameOf = ({ seat, lane }: Spot): string => `${seat} ${lane}`;
const opposite = ({ seat, lane }: Spot): Spot => ({ seat: foeOf(seat), lane });
const beside = ({ seat, lane }: Spot): Spot[] => [lane - 1, lane + 1].map((next) => ({ seat, lane: next }));

export const act = (kind: 'play' | 'strike', at: Spot, card: Card): Job => ({ kind, key: nameOf(at), at, card });
/** However many hits a dying creature takes, it dies once. */
export const death = (at: Spot, card: Card): Job => ({ kind: 'death', key: nameOf(at), policy: 'once', at, card });
// The amount is in the key, so that two hits on one target never run in the order that they happened to be enqueued.
const damage = (at: Spot, amount: number): Job => ({ kind: 'damage', key: `${nameOf(at)} by ${amount}`, at, amount });
const wound = (seat: Seat, amount: number): Job => ({ kind: 'wound', key: `${seat} by ${amount}`, seat, amount });
export const curse = (seat: Seat): Job => ({ kind: 'curse', key: seat, seat });

/** What follows a job: a list that happens at once, in the next wave, or one that its card puts in order with "then". */
type Effects = Job[] | { inOrder: Job[] };

/** An ability only names what follows. The cascade decides when. */
const ABILITIES: Record<Card, Partial<Record<'onPlay' | 'onDamage' | 'onDeath', (at: Spot) => Effects>>> = {
  archer: { onPlay: (at) => [damage(opposite(at), 2)] },
  bomb: { onDeath: (at) => ({ inOrder: [opposite(at), ...beside(at)].map((spot) => damage(spot, 2)) }) },
  ghoul: { onDeath: ({ seat }) => [wound(foeOf(seat), 2)] },
  ogre: { onPlay: (at) => beside(at).map((spot) => damage(spot, 1)) },
  thorn: { onDamage: (at) => [damage(opposite(at), 1)] },
  witch: { onDeath: ({ seat }) => [curse(foeOf(seat))] },
};

const creatureAt = (board: Board, { seat, lane }: Spot): Creature | null | undefined => board.sides[seat].lanes[lane];

/** A creature without health is about to die, and is no target. */
const livingLanes = (board: Board, seat: Seat): number[] =>
  LANES.filter((lane) => (creatureAt(board, { seat, lane })?.health ?? 0) > 0);

/** Changes the board, notes what happened, and returns what follows. */
function apply(board: Board, job: Job): Effects {
  const { events } = board;
  switch (job.kind) {
    case 'play':
      events.push({ kind: 'play', ...job.at, card: job.card });
      board.sides[job.at.seat].lanes[job.at.lane] = { card: job.card, health: CARDS[job.card].health };
      return ABILITIES[job.card].onPlay?.(job.at) ?? [];
    case 'strike': {
      events.push({ kind: 'strike', ...job.at, card: job.card });
      const target = opposite(job.at);
      const { attack } = CARDS[job.card];
      return [creatureAt(board, target) ? damage(target, attack) : wound(target.seat, attack)];
    }
    case 'damage': {
      const creature = creatureAt(board, job.at);
      if (!creature) return [];
      events.push({ kind: 'damage', ...job.at, card: creature.card, amount: job.amount });
      creature.health -= job.amount;
      if (creature.health <= 0) return [death(job.at, creature.card)];
      return ABILITIES[creature.card].onDamage?.(job.at) ?? [];
    }
    case 'death':
      events.push({ kind: 'death', ...job.at, card: job.card });
      board.sides[job.at.seat].lanes[job.at.lane] = null;
      return ABILITIES[job.card].onDeath?.(job.at) ?? [];
    case 'wound':
      events.push({ kind: 'wound', seat: job.seat, amount: job.amount });
      board.sides[job.seat].life -= job.amount;
      return [];
    case 'curse': {
      events.push({ kind: 'curse', seat: job.seat });
      const lane = board.question?.answer ?? livingLanes(board, job.seat)[0];
      // The answer is used up, so that the next curse asks again.
      board.question = null;
      return lane === undefined ? [] : [damage({ seat: job.seat, lane }, 2)];
    }
  }
}

export type Resolver = SettlementResolver<Board, Job>;

export const resolveJob: Resolver = (job, { state, enqueue, nest, pause }) => {
  if (job.kind === 'curse' && state.question?.answer === undefined) {
    const lanes = livingLanes(state, job.seat);
    if (lanes.length > 1) {
      state.question = { seat: job.seat, lanes };
      return pause();
    }
  }
  const effects = apply(state, job);
  const [jobs, handOver] = 'inOrder' in effects ? [effects.inOrder, nest] : [effects, enqueue];
  for (const next of jobs) {
    // Damage to an empty lane would only clutter the trace.
    if (next.kind !== 'damage' || creatureAt(state, next.at)) handOver(next);
  }
};

/** Every chain ends, because each round of one costs some creature health. */
const LIMIT = { maxSteps: 200 };

export const settle = (board: Board, seeds: Job[], resolve: Resolver = resolveJob): Outcome =>
  runSettlementCascade(board, seeds, resolve, LIMIT);

export const resume = (board: Board, paused: PausedSettlement<Job>, resolve: Resolver): Outcome =>
  resumeSettlementCascade(board, paused, resolve, LIMIT);

/** A job in words, as a `label` for `formatTrace`. */
export function describeJob(job: Job): string {
  switch (job.kind) {
    case 'play':
      return `${job.card} enters ${nameOf(job.at)}`;
    case 'strike':
      return `${job.card} at ${nameOf(job.at)} strikes`;
    case 'damage':
      return `${nameOf(job.at)} takes ${job.amount}`;
    case 'death':
      return `${job.card} at ${nameOf(job.at)} dies`;
    case 'wound':
      return `${job.seat} loses ${job.amount} life`;
    case 'curse':
      return `${job.seat} is cursed`;
  }
}
