import { assertArray, assertRecord, isCount, mustBe } from '../base/guards.js';
import { copyJson } from '../base/json/copy.js';
import { STATE } from '../base/json/rules.js';
import { type Progress, settle } from './cascade.js';
import { checkCall } from './checks.js';
import { describeJob } from './describe.js';
import { Holder, type Lock, lockOf, type Locks, noLocks } from './duplicates.js';
import { Ticket } from './ticket.js';
import type {
  PausedSettlement,
  SettlementDuplicate,
  SettlementJob,
  SettlementOptions,
  SettlementResolver,
  SettlementResult,
  SettlementTraceEntry,
  WaitingJob,
} from './types.js';

/**
 * Goes on with a paused cascade as if it had never stopped. The job that paused runs again, and may pause again.
 * `steps`, `trace` and `maxSteps` count from the first call. It works on a copy, so `paused` is never changed.
 *
 * @throws `TypeError`, before any job runs, if `paused` is damaged or holds a job that is not plain JSON.
 * @example
 * game.answer = card;
 * const { paused } = resumeSettlementCascade(game, saved, resolve, { maxSteps: 1000 });
 */
export function resumeSettlementCascade<State, Job extends SettlementJob = SettlementJob>(
  state: State,
  paused: PausedSettlement<Job>,
  resolve: SettlementResolver<State, Job>,
  options: SettlementOptions,
): SettlementResult<State, Job> {
  const { maxSteps, trace: asked = true } = options ?? {};
  checkCall([], resolve, maxSteps, asked);
  return settle(state, [], resolve, maxSteps, restore(paused));
}

/** Reads a saved pause back into tickets and locks. All of it is checked and copied before any job runs. */
function restore<Job extends SettlementJob>(paused: PausedSettlement<Job>): Progress<Job> {
  const { format, steps, waves, tracing } = checkHeader(paused);
  const locks = noLocks();
  /** A ticket for each entry of the trace, so that a limit error can still walk its causes. */
  const ran: Ticket<Job>[] = [];
  const trace: SettlementTraceEntry<Job>[] = [];

  function readCause(parentStep: number | undefined, wave: number, path: string): Ticket<Job> | undefined {
    const mayBeNested = format === 2 && wave <= waves;
    if (!tracing || (wave === 0 && (parentStep === undefined || !mayBeNested))) {
      check(parentStep === undefined, path, '.parentStep', 'absent', parentStep);
      return undefined;
    }
    const parent = isCount(parentStep) ? trace[parentStep] : undefined;
    const sound = parent !== undefined && (parent.wave === wave - 1 || (mayBeNested && parent.wave === wave));
    const rule = mayBeNested ? 'an earlier step of this wave or the one before' : 'a step of the wave before';
    check(sound, path, '.parentStep', rule, parentStep);
    return ran[parent.step];
  }

  /** Only a full trace has these lists. */
  function readExtra<Item>(items: Item[], path: string, read: (item: Item, path: string) => Item): Item[] {
    check(tracing === 'full', path, '', 'absent unless the trace is full', items);
    return readList(items, path, read);
  }

  function readDuplicate(saved: SettlementDuplicate<Job>, path: string): SettlementDuplicate<Job> {
    assertRecord(saved, path);
    const { parentStep } = saved;
    const job = readJob(saved.job, `${path}.job`);
    if (parentStep === undefined) return { job };
    check(isCount(parentStep) && parentStep < steps, path, '.parentStep', 'a step that has run', parentStep);
    return { job, parentStep };
  }

  function readEntry(saved: SettlementTraceEntry<Job>, path: string): void {
    assertRecord(saved, path);
    const { step, wave, duplicates, deferred } = saved;
    check(step === trace.length, path, '.step', 'its index', step);
    check(isCount(wave, trace.at(-1)?.wave) && wave <= waves, path, '.wave', 'in order, up to paused.waves', wave);
    const job = readJob(saved.job, `${path}.job`);
    const cause = readCause(saved.parentStep, wave, path);
    const entry: SettlementTraceEntry<Job> = { step, wave, job };
    if (cause !== undefined) entry.parentStep = cause.step;
    if (duplicates !== undefined) entry.duplicates = readExtra(duplicates, `${path}.duplicates`, readDuplicate);
    if (deferred !== undefined) entry.deferred = readExtra(deferred, `${path}.deferred`, readJob);
    trace.push(entry);
    const { kind, key, priority = 0 } = job;
    const ticket = new Ticket(job, kind, key, priority, undefined, cause);
    ticket.step = step;
    ran.push(ticket);
  }

  function readSpent(saved: PausedSettlement['once'][number], path: string): void {
    checkIdentity(saved, path);
    const { step } = saved;
    check(isCount(step) && step < steps, path, '.step', 'a step that has run', step);
    hold(locks, saved, 'once', path).step = step;
  }

  function readWaiting(saved: WaitingJob<Job>, path: string, wave: number): Ticket<Job> {
    checkIdentity(saved, path);
    const { kind, key, priority, policy, duplicates } = saved;
    const job = readJob(saved.job, `${path}.job`);
    checkRules(priority, policy, path);
    const cause = readCause(saved.parentStep, wave, path);
    const lock = policy === 'repeat' ? undefined : hold(locks, saved, policy, path);
    if (duplicates !== undefined) {
      check(lock !== undefined, path, '.duplicates', 'absent from a "repeat" job', duplicates);
      lock.duplicates = readExtra(duplicates, `${path}.duplicates`, readDuplicate);
    }
    return new Ticket(job, kind, key, priority, lock, cause);
  }

  function readWave(saved: WaitingJob<Job>[], path: string, wave: number): Ticket<Job>[] {
    const tickets = readList(saved, path, (waiting, place) => readWaiting(waiting, place, wave));
    tickets.forEach((ticket, index) => (ticket.next = tickets[index + 1]));
    return tickets;
  }

  readList(paused.trace, 'paused.trace', readEntry);
  const length = tracing ? steps : 0;
  check(trace.length === length, 'paused', '.trace.length', `${length}, by paused.steps and .tracing`, trace.length);
  readList(paused.once, 'paused.once', readSpent);
  const thisWave = readWaiting(paused, 'paused', waves);
  thisWave.next = readWave(paused.thisWave, 'paused.thisWave', waves)[0];
  const nextWave = readWave(paused.nextWave, 'paused.nextWave', waves + 1);
  const deferred = readList(paused.deferred, 'paused.deferred', readJob);
  const waiting = { thisWave, nextWave: nextWave[0], lastOfNextWave: nextWave.at(-1) };
  return { tracing, format, step: steps, wave: waves, trace, deferred, locks, ...waiting };
}

function checkHeader(paused: PausedSettlement): PausedSettlement {
  assertRecord(paused, 'paused');
  const { format, steps, waves, tracing } = paused;
  if (format !== 1 && format !== 2) {
    const misuse = 'paused' in paused ? 'pass the "paused" property of the result' : '';
    const hint = isCount(format, 3) ? 'a later release saved it' : misuse;
    throw new TypeError(mustBe('paused.format', '1 or 2', format, hint));
  }
  check(isCount(steps), 'paused', '.steps', 'an integer from 0', steps);
  check(isCount(waves) && waves <= steps, 'paused', '.waves', 'an integer from 0 to paused.steps', waves);
  check(typeof tracing === 'boolean' || tracing === 'full', 'paused', '.tracing', 'a boolean or "full"', tracing);
  return paused;
}

/** Unlike `map`, it visits holes. */
function readList<Saved, Item>(list: Saved[], path: string, read: (item: Saved, path: string) => Item): Item[] {
  assertArray(list, path);
  const items: Item[] = [];
  for (let index = 0; index < list.length; index++) items.push(read(list[index]!, `${path}[${index}]`));
  return items;
}

/** The limits of JSON apply to each job, and not to their sum, so a cascade of any length can be resumed. */
function readJob<Job extends SettlementJob>(saved: Job, path: string): Job {
  checkIdentity(saved, path);
  const job = copyJson(saved, path, STATE);
  const { priority = 0, policy = 'repeat' } = job;
  checkRules(priority, policy, path);
  return job;
}

function checkIdentity(saved: SettlementJob, path: string): void {
  assertRecord(saved, path);
  check(typeof saved.kind === 'string', path, '.kind', 'a string', saved.kind);
  check(typeof saved.key === 'string', path, '.key', 'a string', saved.key);
}

function checkRules(priority: unknown, policy: unknown, path: string): void {
  check(Number.isFinite(priority), path, '.priority', 'a finite number', priority);
  const known = policy === 'repeat' || policy === 'coalesce' || policy === 'once';
  check(known, path, '.policy', '"repeat", "coalesce" or "once"', policy);
}

function hold(locks: Locks, job: SettlementJob, policy: Lock['policy'], path: string): Lock {
  const lock = lockOf(locks, job.kind, job.key, policy);
  if (lock.step >= Holder.Waiting) {
    throw new TypeError(`${path} repeats ${describeJob(job)}, which its policy would have rejected`);
  }
  lock.step = Holder.Waiting;
  return lock;
}

function check(sound: boolean, path: string, field: string, rule: string, value: unknown): asserts sound {
  if (!sound) throw new TypeError(mustBe(path + field, rule, value));
}
