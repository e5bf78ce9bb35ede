/**
 * One game of a comparison, in a session. The awaited seats think together, but their answers are played in order of
 * seat, so that which of them an interrupt overtakes does not depend on who was quicker.
 */
import { describeError, describeValue } from '../base/describe.js';
import { cloneJson } from '../base/json/clone.js';
import type { Signal } from '../base/signal.js';
import type { RandomState } from '../mechanics/random/state.js';
import { forkRandom, playersRandom } from '../mechanics/random/streams.js';
import type { AnyGame } from '../protocol/game.js';
import { cloneIntent } from '../protocol/submission.js';
import { resolveBatch } from '../session/advance.js';
import { checkNotSent, playInterrupt } from '../session/interrupt.js';
import { awaitedSeats, openIntents, openInterrupts, withIntent } from '../session/receipts.js';
import { createReplay } from '../session/replay.js';
import {
  checkLegal,
  isInterrupt,
  readLegalCommands,
  readLegalInterrupts,
  readObservation,
  readScores,
  wasSent,
} from '../session/rules.js';
import type { Receipt, Replay, Session, TurnRecord } from '../session/session.js';
import { startSession } from '../session/start.js';
import { nameAt, type Pairing } from '../tools/bots/tournament.js';
import { Calls, withoutInterrupts } from '../tools/direct/calls.js';
import type { Agent, AgentAttempt, Patience } from './agent.js';
import { Player, type Question, remember, type Ruling } from './player.js';
import { type AgentCounts, type GameRecord, noCounts } from './record.js';

/** What all the games of a comparison share. */
export interface Terms {
  game: AnyGame;
  config: unknown;
  maxTurns: number;
  agents: Readonly<Record<string, Agent>>;
  patience: Patience;
  /** Aborts when the comparison has ended. */
  signal: Signal;
  /** Awaited before a game, and after each revision. */
  breathe(): Promise<void> | undefined;
}

export class Table {
  private readonly sessionId: string;
  /** By the agent's name. */
  private readonly counts: ReadonlyMap<string, AgentCounts>;
  private readonly calls: Calls<unknown, unknown, unknown>;
  private readonly game: AnyGame;
  private readonly random: RandomState;
  private readonly players = new Map<string, Player>();
  private readonly histories = new Map<string, unknown[]>();
  private readonly turns: TurnRecord[] = [];
  private session!: Session;

  constructor(
    private readonly terms: Terms,
    private readonly pairing: Pairing,
  ) {
    this.sessionId = `game-${pairing.index}`;
    this.counts = new Map([...pairing.names].sort().map((name) => [name, noCounts()]));
    this.calls = new Calls(terms.game);
    this.game = this.calls.noting();
    this.random = playersRandom(pairing.seed);
  }

  async play(): Promise<Omit<GameRecord, 'comparison'>> {
    const { game, sessionId, terms, pairing } = this;
    await terms.breathe();
    this.session = this.byRules(() => startSession(game, { sessionId, config: terms.config, seed: pairing.seed }));
    for (const seat of this.session.seats) if (pairing.seats.includes(seat)) this.histories.set(seat, []);
    try {
      while (this.session.participants.length > 0 && this.session.revision < terms.maxTurns) {
        terms.signal.throwIfAborted();
        await this.playRevision();
        await terms.breathe();
      }
    } finally {
      this.withdraw();
    }
    const { state, participants } = this.session;
    const scores = this.byRules(() => readScores(game, cloneJson(state), pairing.seats)!);
    const seats = [...pairing.seats].sort();
    return {
      index: pairing.index,
      sessionId,
      seating: Object.fromEntries(seats.map((seat) => [seat, nameAt(pairing, seat, 'agent')])),
      replay: this.replay(),
      // Adding 0 makes -0 what JSON gives back.
      scores: Object.fromEntries(seats.map((seat) => [seat, scores[seat]! + 0])),
      over: participants.length === 0,
      counts: Object.fromEntries(this.counts),
    };
  }

  /** Stops waiting for the agents that are thinking. */
  withdraw(): void {
    for (const player of this.players.values()) player.withdraw();
  }

  private async playRevision(): Promise<void> {
    const { game, session } = this;
    const copy = cloneJson(session.state);
    const observations = new Map<string, unknown>();
    for (const [seat, history] of this.histories) {
      const observation = this.byRules(() => readObservation(game, copy, seat));
      observations.set(seat, remember(observation, history.at(-1)));
    }
    // Whatever may throw comes first, so that no decision is left running with nobody to await it.
    const asked = awaitedSeats(session).map((seat) => ({
      seat,
      player: this.playerAt(seat),
      lists: this.byRules(() => this.listsOf(copy, seat)),
    }));
    let earlier: Promise<unknown> = Promise.resolve();
    for (const { seat, player, lists } of asked) {
      if (this.terms.signal.aborted) break;
      const before = earlier;
      const play = (command: unknown): Promise<Ruling> => this.playAnswer(session, before, seat, command);
      this.countsAt(seat).decisions++;
      const question = { revision: session.revision, observation: observations.get(seat), ...lists, play };
      earlier = Promise.all([before, player.decide(question)]);
    }
    await earlier;
    for (const [seat, history] of this.histories) history.push(observations.get(seat));
  }

  private listsOf(copy: unknown, seat: string): Pick<Question, 'legalCommands' | 'legalInterrupts'> {
    const interrupts = readLegalInterrupts(this.game, copy, seat);
    const sent = openInterrupts(this.session);
    return {
      legalCommands: withoutInterrupts(readLegalCommands(this.game, copy, seat), interrupts),
      legalInterrupts: interrupts.filter((command) => !wasSent(sent, seat, command)),
    };
  }

  /** A refusal comes at once. A sound answer waits for `before`, the decisions of the earlier seats. */
  private async playAnswer(asked: Session, before: Promise<unknown>, seat: string, command: unknown): Promise<Ruling> {
    const { game } = this;
    const { revision } = asked;
    const receipt: Receipt = { participantId: seat, submissionId: `${revision}`, command, revision };
    const copy = cloneJson(asked.state);
    const interrupts = this.byRules(() => isInterrupt(game, copy, receipt));
    try {
      if (interrupts) checkNotSent(asked, receipt);
      else checkLegal(game, copy, receipt);
    } catch (error) {
      return { outcome: 'refused', reason: describeError(error) };
    }
    await before;
    if (this.session.revision !== revision || this.terms.signal.aborted) return { outcome: 'overtaken' };
    if (interrupts) this.interrupt(receipt);
    else this.collect(receipt);
    return { outcome: 'played' };
  }

  private collect(receipt: Receipt): void {
    const session = (this.session = withIntent(this.session, receipt));
    const intents = openIntents(session);
    if (intents.length < session.participants.length) return;
    this.advance({ intents: intents.map(cloneIntent) }, () => resolveBatch(this.game, session, intents));
  }

  private interrupt(receipt: Receipt): void {
    this.advance({ interrupt: cloneIntent(receipt), intents: [] }, () => {
      const advance = playInterrupt(this.game, this.session, receipt);
      if (advance.failure === undefined) return advance;
      this.calls.to('resolveTurn');
      throw advance.failure.cause;
    });
    this.withdraw();
  }

  /** `tried` is logged before it is played, so that the replay of a failure ends with it. */
  private advance(tried: Omit<TurnRecord, 'revision'>, step: () => { session: Session; turn: TurnRecord }): void {
    const { revision } = this.session;
    this.turns[revision] = { revision, ...tried };
    ({ session: this.session, turn: this.turns[revision] } = this.byRules(step));
  }

  /** Made when the seat first acts, as in `compareBots`, so that a bot has the same generator in both. */
  private playerAt(participantId: string): Player {
    let player = this.players.get(participantId);
    if (player !== undefined) return player;
    const { sessionId, terms } = this;
    const name = nameAt(this.pairing, participantId, 'agent');
    const counts = this.countsAt(participantId);
    const onAttempt = (attempt: AgentAttempt): unknown => {
      const { outcome } = attempt;
      if (outcome === 'fallback') counts.fallbacks++;
      else if (outcome !== 'played' && outcome !== 'overtaken') counts[outcome]++;
      return terms.patience.onAttempt(attempt);
    };
    const history = this.histories.get(participantId)!;
    const title = `agent ${describeValue(name)}`;
    const place = { sessionId, participantId, title, history, random: forkRandom(this.random) };
    player = new Player(terms.agents[name]!, place, { ...terms.patience, onAttempt });
    this.players.set(participantId, player);
    return player;
  }

  private countsAt(seat: string): AgentCounts {
    return this.counts.get(nameAt(this.pairing, seat, 'agent'))!;
  }

  private byRules<Result>(ask: () => Result): Result {
    try {
      return ask();
    } catch (thrown) {
      return this.calls.fail(thrown, `seed ${this.pairing.seed}, turn ${this.session?.revision ?? 0}`, this.replay());
    }
  }

  private replay(): Replay {
    const { id, version } = this.game;
    return createReplay({ game: id, version, config: this.terms.config, seed: this.pairing.seed }, this.turns);
  }
}
