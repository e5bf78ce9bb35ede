/** One game between bots. Every bot is treated alike, and what is checked is checked by a session's own calls. */
import { describeError, quoteJson } from '../../base/describe.js';
import { cloneJson } from '../../base/json/clone.js';
import type { RandomState } from '../../mechanics/random/state.js';
import { forkRandom, playersRandom } from '../../mechanics/random/streams.js';
import type { AnyGame, CollectedIntent } from '../../protocol/game.js';
import { cloneIntent } from '../../protocol/submission.js';
import { digestState } from '../../session/digest.js';
import { assertHasCommands, Calls, withReplay } from '../direct/calls.js';
import { SessionError } from '../../session/error.js';
import { createReplay } from '../../session/replay.js';
import {
  checkLegal,
  createState,
  readCommand,
  readLegalCommands,
  readObservation,
  readParticipants,
  readSeats,
  resolveState,
} from '../../session/rules.js';
import type { Replay, TurnRecord } from '../../session/session.js';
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

interface Player extends Entrant {
  seat: string;
  random: RandomState;
}

export interface Terms {
  /** A checked copy. */
  config: unknown;
  seed: number;
  maxTurns: number;
  /**
   * Each level adds to the one before. `checked`: views and commands. `logged`: an error carries the turns so far.
   * `recorded`: the state and the seats too, and the result has the replay.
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

  /** What `checkScores` throws counts as a failure of `scores`. */
  play(checkScores?: (scores: Record<string, number>) => void): PlayoutResult<unknown> {
    try {
      const result = this.playTurns();
      const game = this.calls.to('scores');
      if (game.scores) result.scores = game.scores(result.state);
      checkScores?.(result.scores!);
      if (this.terms.care === 'recorded') result.replay = this.replay()!;
      return result;
    } catch (thrown) {
      return this.calls.fail(thrown, `seed ${this.terms.seed}, turn ${this.turn}`, this.replay());
    }
  }

  private playTurns(): PlayoutResult<unknown> {
    const { calls } = this;
    const { config, seed, maxTurns, care } = this.terms;
    const asSession = care === 'recorded';
    // A copy at every level of care, since `create` may return a position that its caller still holds.
    let state = createState(calls.game, config, seed);
    const seats = asSession ? readSeats(calls.to('seats'), cloneJson(state)) : undefined;
    for (; ; this.turn++) {
      // A session asks its questions of a copy.
      const shown = asSession ? cloneJson(state) : state;
      const acting = seats ? readParticipants(calls.to('participants'), shown, seats) : calls.participants(shown);
      if (acting.length === 0 || this.turn === maxTurns) return { state, turns: this.turn, over: acting.length === 0 };
      const intents = new Array<CollectedIntent>(acting.length);
      for (let place = 0; place < acting.length; place++)
        intents[place] = this.ask(this.playerAt(acting[place]!), shown);
      state = this.resolve(state, intents);
    }
  }

  private resolve(state: unknown, intents: CollectedIntent[]): unknown {
    const { calls, log } = this;
    if (log === undefined) return calls.resolveTurn(state, intents);
    const record: TurnRecord = { revision: this.turn, intents };
    log.push(record);
    if (this.terms.care === 'logged') return calls.resolveTurn(state, intents.map(cloneIntent));
    const next = resolveState(calls.to('resolveTurn'), state, intents);
    record.digest = digestState(next);
    return next;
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
    const legalCommands = isTrusted ? game.legalCommands(state, seat) : readLegalCommands(game, state, seat);
    if (game.sampleCommand === undefined) assertHasCommands(legalCommands, seat);
    calls.to(title, seat);
    const chosen = bot({ observation, legalCommands, participantId: seat, random });
    const intent: CollectedIntent = { participantId: seat, submissionId: `${this.turn}`, command: undefined };
    try {
      intent.command = isTrusted ? cloneJson(chosen) : readCommand(chosen);
      if (!isTrusted) checkLegal(game, state, intent);
      return intent;
    } catch (cause) {
      calls.toNothing();
      throw this.refusal(player, intent.command, cause);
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
