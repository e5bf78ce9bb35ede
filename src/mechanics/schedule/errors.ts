/** The mistakes that a schedule throws on. */
import { describeValue } from '../../base/describe.js';

export function unknownVerb(name: unknown, verbs: Map<unknown, unknown>): TypeError {
  return new TypeError(
    `unknown verb ${describeValue(name)}; this schedule has ${[...verbs.keys()].map(describeValue).join(', ')}`,
  );
}

export function noActor(name: string, actor: unknown): TypeError {
  return new TypeError(`action ${describeValue(name)} needs an actor, but has ${describeValue(actor)}`);
}

export function refusedTooLate(name: string): TypeError {
  return new TypeError(
    `verb ${describeValue(name)}: apply returned a refusal, but the turn is spent by then; refuse in plan`,
  );
}

export function notAReason(name: string, value: unknown): TypeError {
  return new TypeError(
    `verb ${describeValue(name)}: check returned ${describeValue(value)}; return a string to refuse, or nothing to allow`,
  );
}

export function notSynchronous(kind: string, name: string, method: string): TypeError {
  return new TypeError(`${kind} ${describeValue(name)}: ${method} returned a promise, but a turn must be synchronous`);
}

export function secondPlan(actor: unknown): Error {
  const who = typeof actor === 'object' ? 'this actor' : `actor ${describeValue(actor)}`;
  return new Error(`${who} already has a plan this turn; a second would be made from a stale world`);
}

export function reentered(call: string, outer: string): Error {
  return new Error(`${call} was called from inside ${outer} on the same state; do further work in a later step`);
}

export function plansWaiting(): Error {
  return new Error(
    'play was called while plans are queued on that state; call run first, or give every action to play',
  );
}

export function notQueued(): Error {
  return new Error(
    'run was called, but queue has not been called on that very object since its last turn; ' +
      'plans are not copied or saved with a state, so where it is copied, keep the actions and give them to play',
  );
}

export function planLost(name: string): Error {
  return new Error(
    `a plan for verb ${describeValue(name)} was queued on a draft that has since been revoked, so it can never run; ` +
      'use play, which plans and runs in one call',
  );
}
