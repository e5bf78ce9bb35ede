/**
 * What a host shows a seat: the session's view, with the stamp and the clock. A commit wakes a session's waiting reads
 * one after another, so keeping the views of the last record shown lets any number of them share one for each seat.
 */
import { cloneJson } from '../../base/json/clone.js';
import type { GameRegistry } from '../../protocol/registry.js';
import { readSession } from '../../session/play.js';
import type { SessionResult, SessionStatus } from '../../session/view.js';
import type { Clocks } from './clock.js';
import { stampOf, type Versioned } from './formats.js';
import { gameOf } from './games.js';

type HostStatus = Pick<SessionStatus, 'stamp' | 'now' | 'deadline' | 'timeLeftMs'>;

interface Shared {
  readonly view: SessionResult;
  /** Its JSON, up to the end of the last field of `extensions.session`. */
  openText?: string;
}

/** `extensions` is the last field of a view, and `session` its only one. */
const CLOSING = '}}}';

export class Views {
  readonly #registry: GameRegistry;
  readonly #clocks: Clocks;
  #last: { loaded: Versioned; bySeat: Map<string, Shared> } | undefined;

  constructor(registry: GameRegistry, clocks: Clocks) {
    this.#registry = registry;
    this.#clocks = clocks;
  }

  /** The view is the caller's to change. One that others are likely to ask for at once is copied from theirs. */
  show(loaded: Versioned, seat: string, isShared: boolean): SessionResult {
    const view = isShared ? cloneJson(this.#shared(loaded, seat).view) : this.#make(loaded, seat);
    return this.stamp(view, loaded, seat);
  }

  showAsText(loaded: Versioned, seat: string): string {
    const shared = this.#shared(loaded, seat);
    shared.openText ??= JSON.stringify(shared.view).slice(0, -CLOSING.length);
    const fields = JSON.stringify(this.#addStatus({}, loaded, seat)).slice(1, -1);
    return `${shared.openText},${fields}${CLOSING}`;
  }

  stamp(view: SessionResult, loaded: Versioned, seat: string): SessionResult {
    this.#addStatus(view.extensions.session, loaded, seat);
    return view;
  }

  #addStatus(status: HostStatus, loaded: Versioned, seat: string): HostStatus {
    const { record } = loaded;
    const deadline = this.#clocks.deadlineOf(record);
    status.stamp = stampOf(loaded, seat);
    status.now = this.#clocks.now();
    if (deadline !== null) status.deadline = deadline;
    else if (record.leftMs !== undefined) status.timeLeftMs = record.leftMs;
    return status;
  }

  #shared(loaded: Versioned, seat: string): Shared {
    if (this.#last?.loaded !== loaded) this.#last = { loaded, bySeat: new Map() };
    const { bySeat } = this.#last;
    if (!bySeat.has(seat)) bySeat.set(seat, { view: this.#make(loaded, seat) });
    return bySeat.get(seat)!;
  }

  #make({ record: { session } }: Versioned, seat: string): SessionResult {
    return readSession(gameOf(this.#registry, session.game, session.version), session, seat);
  }
}
