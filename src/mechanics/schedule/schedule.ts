// Plan first, then apply: `queue` decides what an input means, and only `run` changes the world. `play` does both.
import { assertArray, assertKnownOptions, dismissPromise, mustBe } from '../../base/guards.js';
import { setOwn } from '../../base/json/value.js';
import {
  noActor,
  notAReason,
  notQueued,
  notSynchronous,
  planLost,
  plansWaiting,
  reentered,
  refusedTooLate,
  secondPlan,
  unknownVerb,
} from './errors.js';
import { type NamedVerb, readStepIds, readVerbs } from './options.js';
import { type Queue, QueuesByWorld } from './queue.js';
import type { QueueResult, ResultsOf, Schedule, ScheduleOptions, ScheduleStep, StateOf, VerbTable } from './types.js';
import { reasonOf } from './verb.js';

interface AnyAction {
  actor: unknown;
  verb: unknown;
  input?: unknown;
}

/** The order of a turn: the actors' queued plans, then `steps`. Make it once; it serves any number of worlds. */
export function createSchedule<
  Verbs extends VerbTable<Verbs>,
  State extends StateOf<Verbs> = StateOf<Verbs>,
  const Steps extends readonly { id: string }[] = readonly ScheduleStep<State>[],
>(options: ScheduleOptions<State, Verbs, Steps>): Schedule<State, Verbs, ResultsOf<Steps>> {
  assertKnownOptions(options, 'createSchedule', ['verbs', 'steps']);
  const verbs = readVerbs(options.verbs);
  const ids = readStepIds(options.steps ?? []);
  const steps: ScheduleStep<State>[] = [...(options.steps ?? [])];
  const queues = new QueuesByWorld<NamedVerb>();

  function verbOf(action: AnyAction): NamedVerb {
    const verb = verbs.get(action?.verb);
    if (verb === undefined) throw unknownVerb(action?.verb, verbs);
    if (action.actor === undefined || Number.isNaN(action.actor)) throw noActor(verb.name, action.actor);
    return verb;
  }

  function reportLostPlan(): void {
    const lost = queues.dropRevoked();
    if (lost) throw planLost(lost.verb.name);
  }

  function idleQueueOf(state: object, call: string): Queue<NamedVerb> | undefined {
    reportLostPlan();
    if (typeof state !== 'object' || state === null) throw new TypeError(mustBe(`${call} state`, 'an object', state));
    const found = queues.find(state);
    if (found?.busy) throw reentered(call, found.busy);
    return found;
  }

  function runSteps(state: State, results?: Record<string, unknown>): void {
    for (const step of steps) {
      const result = step.run(state);
      if (dismissPromise(result)) throw notSynchronous('step', step.id, 'run');
      if (results) setOwn(results, step.id, result);
    }
  }

  function check(state: object, action: AnyAction): string | undefined {
    reportLostPlan();
    return checkWith(verbOf(action), state, action);
  }

  function queue(state: object, action: AnyAction): QueueResult<unknown> {
    const verb = verbOf(action);
    // It stays open after a refusal too, so that `run` can tell this state from a copy.
    const waiting = idleQueueOf(state, 'queue') ?? queues.open(state);
    waiting.busy = 'queue';
    try {
      return addPlan(waiting, verb, action);
    } finally {
      waiting.busy = undefined;
    }
  }

  function run(state: State): string[] {
    const waiting = idleQueueOf(state, 'run');
    if (waiting === undefined) throw notQueued();
    waiting.busy = 'run';
    try {
      if (waiting.first === undefined) return [];
      applyPlans(waiting);
      runSteps(state);
      return ids.slice();
    } finally {
      queues.close(waiting);
    }
  }

  function play(state: State, actions: readonly AnyAction[]): unknown {
    const open = idleQueueOf(state, 'play');
    if (open?.first) throw plansWaiting();
    assertArray(actions, 'play actions');
    const waiting = open ?? queues.open(state);
    waiting.busy = 'play';
    try {
      const refused = [];
      for (const action of actions) {
        const planned = addPlan(waiting, verbOf(action), action);
        if (!planned.spent) refused.push({ actor: action.actor, reason: planned.reason });
      }
      if (waiting.first === undefined) return { spent: false, refused, results: {} };
      const results = {};
      applyPlans(waiting);
      runSteps(state, results);
      return { spent: true, refused, results };
    } finally {
      queues.close(waiting);
    }
  }

  return { check, queue, run, play } as Schedule<State, Verbs, ResultsOf<Steps>>;
}

function checkWith({ name, methods }: NamedVerb, state: object, { input, actor }: AnyAction): string | undefined {
  const reason = methods.check?.(state, input, actor) ?? undefined;
  if (reason === undefined || typeof reason === 'string') return reason;
  throw dismissPromise(reason) ? notSynchronous('verb', name, 'check') : notAReason(name, reason);
}

function addPlan(waiting: Queue<NamedVerb>, verb: NamedVerb, action: AnyAction): QueueResult<unknown> {
  const { state } = waiting;
  const { actor } = action;
  // Before planning, so that the mistake draws no random number.
  if (waiting.has(actor)) throw secondPlan(actor);
  const objection = checkWith(verb, state, action);
  if (objection !== undefined) return { spent: false, reason: objection };
  const plan = verb.methods.plan(state, action.input, actor);
  if (dismissPromise(plan)) throw notSynchronous('verb', verb.name, 'plan');
  const reason = reasonOf(plan);
  if (reason !== undefined) return { spent: false, reason };
  waiting.add(verb, plan, actor);
  return { spent: true, plan };
}

function applyPlans({ state, first }: Queue<NamedVerb>): void {
  for (let entry = first; entry; entry = entry.next) {
    const { verb, plan, actor } = entry;
    const returned: unknown = verb.methods.apply(state, plan, actor);
    if (dismissPromise(returned)) throw notSynchronous('verb', verb.name, 'apply');
    if (reasonOf(returned) !== undefined) throw refusedTooLate(verb.name);
  }
}
