/** One game of the vault, played through the library's sessions. It knows nothing of the page. */
import {
  createReplay,
  createSubmission,
  readSession,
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

/** Starts the id of a bot's submission, which is how a replay remembers that a bot played. */
const BY_BOT = 'bot:';

export class Match {
  /** The session at the start of each turn. Sessions never change, so going back is only a matter of keeping them. */
  readonly #starts: VaultSession[];
  readonly #records: TurnRecord<Command>[] = [];
  /** The commands accepted so far in the open turn. */
  #orders: Order[] = [];

  /** It is another object whenever a command is accepted or the game goes to another turn. */
  session: VaultSession;
  /** The last turn that ran, or that hit the limit. */
  recording: Recording | undefined;
  /** Why the last command was not accepted. */
  refusals: TurnReport['refusals'] = [];

  constructor(config: Config | undefined, seed: number) {
    this.session = startSession(vault, { sessionId: 'playground', config, seed });
    this.#starts = [this.session];
  }

  /** The match at the end of a replay. Throws, with the reason, unless the replay verifies. */
  static fromReplay(value: unknown): Match {
    const replay = value as Replay<Command, Config> | null;
    if (!Array.isArray(replay?.turns)) throw new Error('it is no replay; a trace goes in "Open a trace"');
    if (replay.turns.some((turn) => turn?.amended))
      throw new Error('it was amended, and this page only plays commands');
    const verdict = verifyReplay(vault, replay);
    if (!verdict.ok) {
      // The page counts turns spent, from 1, and not revisions.
      const sound = verifyReplay(vault, { ...replay, turns: replay.turns.slice(0, verdict.revision) });
      throw new Error(sound.ok ? `at turn ${sound.state.turn + 1}, ${verdict.reason}` : verdict.reason);
    }
    const match = new Match(replay.config, replay.seed);
    for (const { intents, voided } of replay.turns) {
      if (!voided) for (const intent of intents) match.submit(intent, isByBot(intent));
    }
    return match;
  }

  get world(): World {
    return this.session.state;
  }

  get seats(): readonly string[] {
    return this.session.seats;
  }

  get revision(): number {
    return this.session.revision;
  }

  /** How many turns the whole game has spent. A stagger into a wall is a revision, but may spend no turn. */
  get turns(): number {
    return this.#starts.at(-1)!.state.turn;
  }

  get turnsAhead(): number {
    return this.turns - this.world.turn;
  }

  get isPending(): boolean {
    return this.#orders.length > 0;
  }

  get isBlank(): boolean {
    return this.#records.length === 0 && !this.isPending;
  }

  hasSameMoves(other: Match): boolean {
    return !this.isPending && JSON.stringify(this.replay) === JSON.stringify(other.replay);
  }

  get digest(): string | undefined {
    return this.#records[this.revision - 1]?.digest;
  }

  /** The whole game, also after going back. */
  get replay(): Replay {
    return createReplay(this.session, this.#records);
  }

  /** Whether a bot took part in the game's last turn. */
  get hasBot(): boolean {
    return this.#records.at(-1)?.intents.some(isByBot) ?? false;
  }

  read(seat: string): SessionResult<View, Command> {
    return readSession(vault, this.session, seat);
  }

  /** Plays the command of a seat that is awaited. */
  submit(order: Order, byBot = false): void {
    const { participantId: seat, command } = order;
    if (!vault.isCommandLegal(this.world, seat, command)) {
      this.refusals = recordTurn(this.world, [order]).refusals;
      return;
    }
    // In order of seat, as the session plays them.
    const batch = [...this.#orders, order].sort((a, b) => (a.participantId < b.participantId ? -1 : 1));
    const recording = batch.length === this.seats.length ? recordTurn(this.world, batch) : undefined;
    // A turn that never settles is shown and not played. Either command may have started the loop, so both go.
    if (recording?.limit) return this.#open(this.revision, recording);

    const id = `${byBot ? BY_BOT : ''}${seat}-${this.revision}`;
    const { session, turn } = submitToSession(
      vault,
      this.session,
      createSubmission(this.read(seat), seat, id, command),
    );
    if (turn) {
      this.#records.splice(turn.revision, Infinity, turn);
      this.#starts.splice(session.revision, Infinity, session);
      return this.#open(session.revision, recording);
    }
    this.session = session;
    this.#orders = batch;
    this.refusals = [];
  }

  /** Goes back, or forward again, to the moment when this many turns had been spent. */
  goTo(turn: number): void {
    const revision = this.#starts.findIndex(({ state }) => state.turn === turn);
    const last = this.#records[revision - 1];
    // A session keeps no trace. The rules are deterministic, so playing the turn again on a copy gives it.
    this.#open(revision, last && recordTurn(this.#starts[last.revision]!.state, last.intents));
  }

  #open(revision: number, recording: Recording | undefined): void {
    this.session = this.#starts[revision]!;
    this.#orders = [];
    this.recording = recording;
    this.refusals = [];
  }
}

function isByBot({ submissionId }: { submissionId: string }): boolean {
  return submissionId.startsWith(BY_BOT);
}
