import type { AnyVerb, Refusal } from './verb.js';

/** Verbs by name. An interface of your own will do. */
export type VerbTable<Verbs> = { [Name in keyof Verbs]: AnyVerb };

/** The state that every one of the verbs can work on. */
export type StateOf<Verbs extends VerbTable<Verbs>> = Verbs[keyof Verbs]['plan'] extends (
  state: infer State,
  ...rest: never[]
) => unknown
  ? State & object
  : never;

/** What `check`, `queue` and `play` take: who does what. `input` may be left out where the verb takes none. */
export type ScheduleAction<Verbs extends VerbTable<Verbs>, Name extends keyof Verbs = keyof Verbs> = {
  [Each in Name]: Verbs[Each]['plan'] extends (state: never, input: infer Input, actor: infer Actor) => unknown
    ? { actor: Actor; verb: Each } & (undefined extends Input ? { input?: Input } : { input: Input })
    : never;
}[Name];

/** What `queue` returns: the plan that `run` will apply, or why there is none. */
export type QueueResult<Plan> = { spent: true; plan: Plan } | { spent: false; reason: string };

/** A part of the turn that follows the actions, such as the monsters' moves. */
export interface ScheduleStep<State> {
  /** Unique in its schedule. `'actions'` is taken. */
  id: string;
  /** What it returns is in `play`'s `results`, under `id`. */
  run(state: State): unknown;
}

/** What each step returns, by its id. */
export type ResultsOf<Steps extends readonly { id: string }[]> = {
  [Step in Steps[number] as Step['id']]: Step extends { run(...parameters: never): infer Result } ? Result : never;
};

/** What `play` returns. If no action was accepted, no turn is spent and no step has a result. */
export type PlayResult<Actor, Results> = {
  /** In the order of the actions. */
  refused: { actor: Actor; reason: string }[];
} & ({ spent: true; results: Results } | { spent: false; results: { [Id in keyof Results]?: undefined } });

/** What `createSchedule` takes: the verbs by name, and the steps that follow them. */
export interface ScheduleOptions<State, Verbs, Steps = unknown> {
  verbs: Verbs;
  /** Run in this order, after the queued plans. Default: none. */
  steps?: Steps & readonly ScheduleStep<State>[];
}

/** One schedule serves any number of worlds: each state object has a queue of its own. */
export interface Schedule<State, Verbs extends VerbTable<Verbs>, Results = Record<string, unknown>> {
  /** The verb's `check` alone: a reason to refuse, or `undefined`. It plans nothing and draws nothing. */
  check(this: void, state: State, action: ScheduleAction<Verbs>): string | undefined;
  /** Checks and plans now; the world shows nothing until `run`. Throws if this actor already has a plan waiting. */
  queue<Name extends keyof Verbs>(
    this: void,
    state: State,
    action: { verb: Name } & ScheduleAction<Verbs>,
  ): QueueResult<Exclude<ReturnType<Verbs[Name]['plan']>, Refusal>>;
  /**
   * Applies the queued plans in order, as the step `'actions'`, then runs the other steps. Returns the ids of the steps
   * that ran: none if every action was refused. The queue is empty afterwards, also when a step throws. Throws unless
   * `queue` was called on this very object since its last turn, since a copy would have lost the plans.
   */
  run(this: void, state: State): string[];
  /** A whole turn: plans each action in order, then runs. Throws if plans are queued on that state. */
  play(
    this: void,
    state: State,
    actions: readonly ScheduleAction<Verbs>[],
  ): PlayResult<ScheduleAction<Verbs>['actor'], Results>;
}
