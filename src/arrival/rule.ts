/** Something that may happen when an actor lands on a cell. Both functions are called as methods, and are synchronous. */
export interface ArrivalRule<State, Arrival, Event> {
  /** Reported when the rule runs. Orders rules of equal priority, lexically. Need not be unique. */
  id: string;
  /** Lower runs first. Any number but NaN. Default 0. */
  priority?: number | undefined;
  /** Asked just before the rule would run, so it sees what earlier rules did. Default: the rule always runs. */
  applies?(state: State, arrival: Arrival): boolean;
  /** Changes the state, and pushes whatever it has to report onto `events`. */
  apply(state: State, arrival: Arrival, events: Event[]): void;
}

export type AnyRule = ArrivalRule<unknown, unknown, unknown>;
