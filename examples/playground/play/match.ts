/** One game of the vault, played through the library's sessions. It knows nothing of the page. */
import {
  createReplay,
  createSubmission,
  readSession,
  SessionError,
  SettlementLimitError,
  startSession,
  submitToSession,
  verifyReplay,
  type Replay,
  type Session,
  type SessionResult,
  type TurnRecord,
} from 'quiesce';
import { vault, type Command, type Config, type View, type World } from '../../vault/game.js';
import type { Order, TurnReport } from '../../vault/turn.js';
import { recordTurn, type Recording } from '../../vault/view/record.js';

type VaultSession = Session<World, Command, Config | undefined>;

export class Match {
  /** The session at the start of each turn. Sessions never change, so going back is only a matter of keeping them. */
  readonly #starts: VaultSession[];
  readonly #records: TurnRecord<Command>[] = [];
  #session: VaultSession;
  /** The commands accepted so far in the open turn. */
  #orders: Order[] = [];

  /** The last turn that ran, or that hit the limit. */
  recording: Recording | undefined;
  /** What the last command, or the turn that it completed, was refused for. */
  refusals: TurnReport['refusals'] = [];

  constructor(config: Config | undefined, seed: number) {
    this.#session = startSession(vault, { sessionId: 'playground', config, seed });
    this.#starts = [this.#session];
  }

  /** The match at the end of a replay. Throws, with the reason, unless the replay verifies. */
  static fromReplay(value: unknown): Match {
    const replay = value as Replay<Command, Config> | null;
    if (replay?.turns === undefined) throw new Error('it is no replay; a trace goes in "Open a trace"');
    const verdict = verifyReplay(vault, replay);
    if (!verdict.ok) throw new Error(`${verdict.reason} (at revision ${verdict.revision})`);
    const match = new Match(replay.config, replay.seed);
    for (const { intents, voided } of replay.turns) if (!voided) for (const intent of intents) match.submit(intent);
    return match;
  }

  get world(): World {
    return this.#session.state;
  }

  get seats(): readonly string[] {
    return this.#session.seats;
  }

  get revision(): number {
    return this.#session.revision;
  }

  /** The furthest revision that `goTo` can reach. */
  get lastRevision(): number {
    return this.#records.length;
  }

  get digest(): string | undefined {
    return this.#records[this.revision - 1]?.digest;
  }

  get replay(): Replay {
    return createReplay(this.#session, this.#records.slice(0, this.revision));
  }

  read(seat: string): SessionResult<View, Command> {
    return readSession(vault, this.#session, seat);
  }

  /** Plays the command of a seat that is awaited. */
  submit(order: Order): void {
    const { participantId: seat, command } = order;
    const submission = createSubmission(this.read(seat), seat, `${seat}-${this.revision}`, command);
    try {
      const { session, turn } = submitToSession(vault, this.#session, submission);
      if (turn) return this.#commit(session, turn);
      this.#session = session;
      this.#orders.push(order);
      this.refusals = [];
    } catch (error) {
      if (!(error instanceof SessionError)) throw error;
      if (error.code === 'illegal_command') this.refusals = recordTurn(this.world, [order]).refusals;
      // The other seat's intent is dropped too, as a host's voidTurn would: it may be the one that starts the loop.
      else if (error.cause instanceof SettlementLimitError) this.#open(this.revision, this.world, this.#batch(order));
      else throw error;
    }
  }

  /** Goes back, or forward again, to the start of a turn. */
  goTo(revision: number): void {
    this.#open(revision, this.#starts[revision - 1]?.state, this.#records[revision - 1]?.intents);
  }

  #commit(session: VaultSession, turn: TurnRecord<Command>): void {
    this.#records.splice(turn.revision, Infinity, turn);
    this.#starts.splice(session.revision, Infinity, session);
    this.goTo(session.revision);
  }

  /** A session keeps no trace. The rules are deterministic, so playing the turn again on a copy gives it. */
  #open(revision: number, before: World | undefined, orders: readonly Order[] = []): void {
    this.#session = this.#starts[revision]!;
    this.#orders = [];
    this.recording = before && recordTurn(before, orders);
    this.refusals = this.recording?.refusals ?? [];
  }

  /** In order of seat, as the session played them. */
  #batch(last: Order): Order[] {
    return [...this.#orders, last].sort((a, b) => (a.participantId < b.participantId ? -1 : 1));
  }
}
