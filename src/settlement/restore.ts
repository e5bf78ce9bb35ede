/** Reads a saved pause back into tickets and claims. All of it is checked and copied before any job runs. */
import { assertArray, assertRecord, isCount, mustBe } from '../base/guards.js';
import { copyJson } from '../base/json/copy.js';
import { STATE } from '../base/json/rules.js';
import { describeJob } from './describe.js';
import { type Claim, type Claims, noClaims, take } from './duplicates.js';
import type { Progress } from './progress.js';
import { Ticket } from './ticket.js';
import type {
  PausedSettlement,
  SettlementDuplicate,
  SettlementJob,
  SettlementTraceEntry,
  WaitingJob,
} from './types.js';

export function restore<Job extends SettlementJob>(paused: PausedSettlement<Job>): Progress<Job> {
  const { format, steps, waves, tracing } = checkHeader(paused);
  const claims = noClaims();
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
    hold(claims, saved, 'once', path).step = step;
  }

  function readWaiting(saved: WaitingJob<Job>, path: string, wave: number): Ticket<Job> {
    checkIdentity(saved, path);
    const { kind, key, priority, policy, duplicates } = saved;
    const job = readJob(saved.job, `${path}.job`);
    checkRules(priority, policy, path);
    const cause = readCause(saved.parentStep, wave, path);
    const claim = policy === 'repeat' ? undefined : hold(claims, saved, policy, path);
    if (duplicates !== undefined) {
      check(claim !== undefined, path, '.duplicates', 'absent from a "repeat" job', duplicates);
      claim.duplicates = readExtra(duplicates, `${path}.duplicates`, readDuplicate);
    }
    return new Ticket(job, kind, key, priority, claim, cause);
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
  return { tracing, format, step: steps, wave: waves, trace, deferred, claims, ...waiting };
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

function hold(claims: Claims, job: SettlementJob, policy: Claim['policy'], path: string): Claim {
  const claim = take(claims, job.kind, job.key, policy);
  if (claim.takers > 1)
    throw new TypeError(`${path} repeats ${describeJob(job)}, which its policy would have rejected`);
  return claim;
}

function check(sound: boolean, path: string, field: string, rule: string, value: unknown): asserts sound {
  if (!sound) throw new TypeError(mustBe(path + field, rule, value));
}
