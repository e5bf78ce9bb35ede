// Plan at the key, apply in the schedule: `queue` decides what an input means, and only `run` changes the world.
import { describeValue } from '../../base/describe.js';
import { dismissPromise } from '../../base/guards.js';
import { type NamedVerb, readStepIds, readVerbs } from './options.js';
import { type Queue, QueuesByWorld } from './queue.js';
import type { QueueResult, Schedule, ScheduleOptions, StateOf, VerbTable } from './types.js';
import { reasonOf } from './verb.js';

interface AnyAction {
  actor: unknown;
  verb: unknown;
  input?: unknown;
}

/** The order of a turn: the actors' queued plans, then `steps`. Make it once; it serves any number of worlds. */
export function createSchedule<Verbs extends VerbTable<Verbs>, State extends StateOf<Verbs> = StateOf<Verbs>>(
  options: ScheduleOptions<State, Verbs>,
): Schedule<State, Verbs> {
  const verbs = readVerbs(options?.verbs);
  const ids = readStepIds(options.steps ?? []);
  const steps = [...(options.steps ?? [])];
  const queues = new QueuesByWorld<NamedVerb>();

  function verbOf(action: AnyAction): NamedVerb {
    const verb = verbs.get(action?.verb);
    if (verb === undefined) throw unknownVerb(action?.verb, verbs);
    if (action.actor === undefined || Number.isNaN(action.actor)) throw noActor(verb.name, action.actor);
    return verb;
  }

  function idleQueueOf(state: object, call: string): Queue<NamedVerb> | undefined {
    if (typeof state !== 'object' || state === null) throw notAState(call, state);
    const found = queues.find(state);
    if (found?.busy) throw reentered(call, found.busy);
    return found;
  }

  function check(state: object, action: AnyAction): string | undefined {
    return checkWith(verbOf(action), state, action);
  }

  function queue(state: object, action: AnyAction): QueueResult<unknown> {
    const verb = verbOf(action);
    const { actor } = action;
    const waiting = idleQueueOf(state, 'queue') ?? queues.open(state);
    // Before planning, so that the mistake draws no random number.
    if (waiting.has(actor)) throw secondPlan(actor);
    waiting.busy = 'queue';
    try {
      const objection = checkWith(verb, state, action);
      if (objection !== undefined) return { spent: false, reason: objection };
      const plan = verb.methods.plan(state, action.input, actor);
      if (dismissPromise(plan)) throw notSynchronous('verb', verb.name, 'plan');
      const reason = reasonOf(plan);
      if (reason !== undefined) return { spent: false, reason };
      waiting.add(verb, plan, actor);
      return { spent: true, plan };
    } finally {
      waiting.busy = undefined;
      if (waiting.first === undefined) queues.close(waiting);
    }
  }

  function run(state: State): string[] {
    const waiting = idleQueueOf(state, 'run');
    if (waiting === undefined) return [];
    waiting.busy = 'run';
    try {
      for (let entry = waiting.first; entry; entry = entry.next) {
        const { verb, plan, actor } = entry;
        const returned: unknown = verb.methods.apply(state, plan, actor);
        if (dismissPromise(returned)) throw notSynchronous('verb', verb.name, 'apply');
        if (reasonOf(returned) !== undefined) throw refusedTooLate(verb.name);
      }
      for (const step of steps) if (dismissPromise(step.run(state))) throw notSynchronous('step', step.id, 'run');
      return ids.slice();
    } finally {
      queues.close(waiting);
    }
  }

  return { check, queue, run } as Schedule<State, Verbs>;
}

function checkWith({ name, methods }: NamedVerb, state: object, { input, actor }: AnyAction): string | undefined {
  const reason = methods.check?.(state, input, actor) ?? undefined;
  if (reason === undefined || typeof reason === 'string') return reason;
  throw dismissPromise(reason) ? notSynchronous('verb', name, 'check') : notAReason(name, reason);
}

function unknownVerb(name: unknown, verbs: Map<unknown, NamedVerb>): TypeError {
  return new TypeError(
    `unknown verb ${describeValue(name)}; this schedule has ${[...verbs.keys()].map(describeValue).join(', ')}`,
  );
}

function noActor(name: string, actor: unknown): TypeError {
  return new TypeError(`action ${describeValue(name)} needs an actor, but has ${describeValue(actor)}`);
}

function refusedTooLate(name: string): TypeError {
  return new TypeError(
    `verb ${describeValue(name)}: apply returned a refusal, but the turn is spent by then; refuse in plan`,
  );
}

function notAState(call: string, state: unknown): TypeError {
  return new TypeError(`${call} state must be an object, but is ${describeValue(state)}`);
}

function notAReason(name: string, value: unknown): TypeError {
  return new TypeError(
    `verb ${describeValue(name)}: check returned ${describeValue(value)}; return a string to refuse, or nothing to allow`,
  );
}

function notSynchronous(kind: string, name: string, method: string): TypeError {
  return new TypeError(`${kind} ${describeValue(name)}: ${method} returned a promise, but a turn must be synchronous`);
}

function secondPlan(actor: unknown): Error {
  const who = typeof actor === 'object' ? 'this actor' : `actor ${describeValue(actor)}`;
  return new Error(`${who} already has a plan queued; call run first, or the second would be made from a stale world`);
}

function reentered(call: string, outer: string): Error {
  return new Error(`${call} was called from inside ${outer} on the same state; do further work in a later step`);
}
