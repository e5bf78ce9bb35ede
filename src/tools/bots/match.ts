/** One game between bots. Every bot is treated alike, and what is checked is checked by a session's own calls. */
import { describeError, quoteJson } from '../../base/describe.js';
import { dismissPromise } from '../../base/guards.js';
import { cloneJson } from '../../base/json/clone.js';
import type { RandomState } from '../../mechanics/random/state.js';
import { forkRandom, playersRandom } from '../../mechanics/random/streams.js';
import type { AnyGame, CollectedIntent } from '../../protocol/game.js';
import { cloneIntent } from '../../protocol/submission.js';
import { resolveBatch } from '../../session/advance.js';
import { SessionError } from '../../session/error.js';
import { createReplay } from '../../session/replay.js';
import {
  checkLegal,
  createState,
  isInterrupt,
  readCommand,
  readLegalCommands,
  readObservation,
  readScores,
} from '../../session/rules.js';
import type { Replay, TurnRecord } from '../../session/session.js';
import { startSession } from '../../session/start.js';
import { Calls, withReplay } from '../direct/calls.js';
import type { Bot } from './bot.js';

export const MAX_TURNS = 10_000;

/** Where a playout ended. */
export interface PlayoutResult<State, Command = unknown, Config = unknown> {
  state: State;
  turns: number;
  /** False if `maxTurns` stopped it. */
  over: boolean;
  /** Present if the game defines `scores`. */
  scores?: Record<string, number>;
  /** Present with `record: true`. */
  replay?: Replay<Command, Config>;
}

export interface Entrant {
  /** What errors call it. */
  title: string;
  bot: Bot;
}

const ASYNC_BOT = 'command is a Promise, but bots must be synchronous; use compareAgents or playSeat';

interface Player extends Entrant {
  seat: string;
  random: RandomState;
}

interface Terms {
  /** A checked copy. */
  config: unknown;
  seed: number;
  maxTurns: number;
  /**
   * Each level adds to the one before. `checked`: views and commands. `logged`: an error carries the turns so far.
   * `recorded`: a session plays the turns, and the result has the replay.
   */
  care: 'trusted' | 'checked' | 'logged' | 'recorded';
  /** Asked when a seat first acts. */
  entrantFor(seat: string): Entrant;
}

export class Match {
  private readonly calls: Calls<unknown, unknown, unknown>;
  private readonly players = new Map<string, Player>();
  private readonly random: RandomState;
  private readonly log: TurnRecord[] | undefined;
  private turn = 0;

  constructor(
    game: AnyGame,
    private readonly terms: Terms,
  ) {
    this.calls = new Calls(game);
    this.random = playersRandom(terms.seed);
    this.log = terms.care === 'logged' || terms.care === 'recorded' ? [] : undefined;
  }

  /** Each of `scored` must end with a finite score. */
  play(scored?: readonly string[]): PlayoutResult<unknown> {
    try {
      const result = this.terms.care === 'recorded' ? this.playInSession() : this.playDirectly();
      const game = this.calls.to('scores');
      if (game.scores) result.scores = scored ? readScores(game, result.state, scored)! : game.scores(result.state);
      if (this.terms.care === 'recorded') result.replay = this.replay()!;
      return result;
    } catch (thrown) {
      return this.calls.fail(thrown, `seed ${this.terms.seed}, turn ${this.turn}`, this.replay());
    }
  }

  private playDirectly(): PlayoutResult<unknown> {
    const { calls, log } = this;
    // A copy at every level of care, since `create` may return a position that its caller still holds.
    let state = createState(calls.game, this.terms.config, this.terms.seed);
    for (; ; this.turn++) {
      const seats = calls.participants(state);
      const over = seats.length === 0;
      if (over || this.turn === this.terms.maxTurns) return { state, turns: this.turn, over };
      const intents = this.collect(seats, state);
      state = calls.resolveTurn(state, log ? intents.map(cloneIntent) : intents);
    }
  }

  private playInSession(): PlayoutResult<unknown> {
    const { config, seed, maxTurns } = this.terms;
    const game = this.calls.noting();
    let session = startSession(game, { sessionId: 'playout', config, seed });
    for (; session.participants.length > 0 && this.turn < maxTurns; this.turn++) {
      const intents = this.collect(session.participants, cloneJson(session.state));
      try {
        ({ session, turn: this.log![this.turn] } = resolveBatch(game, session, intents));
      } catch (thrown) {
        // Every other rule is asked about the turn that follows.
        if (this.calls.callee !== 'resolveTurn') this.turn++;
        throw thrown;
      }
    }
    return { state: session.state, turns: this.turn, over: session.participants.length === 0 };
  }

  /** Logs the batch before it is played, so that the replay of a failure ends with it. */
  private collect(seats: readonly string[], state: unknown): CollectedIntent[] {
    const intents = new Array<CollectedIntent>(seats.length);
    for (let place = 0; place < seats.length; place++) intents[place] = this.ask(this.playerAt(seats[place]!), state);
    this.log?.push({ revision: this.turn, intents });
    return intents;
  }

  private playerAt(seat: string): Player {
    let player = this.players.get(seat);
    if (player !== undefined) return player;
    this.calls.toNothing();
    const { title, bot } = this.terms.entrantFor(seat);
    this.players.set(seat, (player = { title, bot, seat, random: forkRandom(this.random) }));
    return player;
  }

  private ask(player: Player, state: unknown): CollectedIntent {
    const { calls } = this;
    const { title, bot, seat, random } = player;
    const isTrusted = this.terms.care === 'trusted';
    const game = calls.to('observe', seat);
    const observation = isTrusted ? game.observe(state, seat) : readObservation(game, state, seat);
    calls.to('legalCommands', seat);
    const listed = isTrusted ? game.legalCommands(state, seat) : readLegalCommands(game, state, seat);
    const legalCommands = calls.playable(listed, state, seat);
    calls.to(title, seat);
    const chosen = bot({ observation, legalCommands, participantId: seat, random });
    const intent: CollectedIntent = { participantId: seat, submissionId: `${this.turn}`, command: undefined };
    try {
      intent.command = isTrusted ? cloneJson(chosen) : readCommand(chosen);
      if (isTrusted) return intent;
      if (game.legalInterrupts && isInterrupt(game, state, intent)) throw new Error('bots send no interrupts');
      checkLegal(game, state, intent);
      return intent;
    } catch (cause) {
      calls.toNothing();
      throw this.refusal(player, intent.command, dismissPromise(chosen) ? new TypeError(ASYNC_BOT) : cause);
    }
  }

  private refusal({ title, seat }: Player, command: unknown, cause: unknown): SessionError {
    const played = command === undefined ? 'what cannot be a command' : `the illegal command ${quoteJson(command)}`;
    const where = `with seed ${this.terms.seed}, in turn ${this.turn}`;
    const message = `${where}, ${title} for seat "${seat}" played ${played} (${describeError(cause)})`;
    return withReplay(new SessionError('illegal_command', message, { cause }), this.replay());
  }

  private replay(): Replay | undefined {
    const { id, version } = this.calls.game;
    const { config, seed } = this.terms;
    return this.log && createReplay({ game: id, version, config, seed }, this.log);
  }
}
