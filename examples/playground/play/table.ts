/** The state of the Play tab: the games begun, who plays the one in view, and the turn being looked over. */
import type { Direction } from '../../vault/board.js';
import { commandToward, type Command } from '../../vault/commands.js';
import { readConfig } from '../../vault/config.js';
import { levels, type Level } from '../../vault/levels.js';
import { commandOf, solutions } from '../../vault/solutions.js';
import { Loader } from '../files/loader.js';
import { redraw } from '../redraw.js';
import { askBot } from './bot.js';
import { Match } from './match.js';
import { Review } from './review.js';

export type Mode = 'alone' | 'together' | 'bot';

/** What a key or a button means, before the board decides between a step and a push. */
export type Move = Direction | 'wait';

const SEED = 1;

const placeOf = (level: string, seats: number): string => `${level} for ${seats}`;

export class Table {
  mode!: Mode;
  match!: Match;
  /** The seat whose next direction is a throw, for play by pointer. */
  aiming: string | undefined;
  /** Why the bot only waited in the last turn. */
  botTrouble: string | undefined;
  readonly loader = new Loader();
  /** A game is kept for each level and number of seats, so that looking at another loses nothing. */
  readonly #kept = new Map<string, Match>();
  #review: Review | undefined;
  #demonstration: Match | undefined;

  constructor() {
    this.choose(levels[0]!.id, 'alone');
  }

  get level(): Level {
    return readConfig({ level: this.match.world.level }).level;
  }

  get review(): Review | undefined {
    const { recording } = this.match;
    if (recording !== this.#review?.recording) this.#review = recording && new Review(recording);
    return this.#review;
  }

  /** The seats that people play. */
  get players(): readonly string[] {
    return this.mode === 'bot' ? this.match.seats.slice(0, 1) : this.match.seats;
  }

  /** Goes to the game of this level and mode. A bot takes over the second seat of a game for two, or gives it back. */
  choose(level: string, mode: Mode): void {
    const seats = mode === 'alone' ? ['red'] : ['red', 'blue'];
    this.#seat(this.#kept.get(placeOf(level, seats.length)) ?? new Match({ level, seats }, SEED), mode);
  }

  goTo(revision: number): void {
    this.#clear();
    this.match.goTo(revision);
  }

  /** Not if that would take the place of the player's own game. */
  get canDemonstrate(): boolean {
    const kept = this.#kept.get(placeOf('chain', 2));
    return !kept || kept === this.#demonstration || kept.revision + kept.turnsAhead === 0;
  }

  /** Plays "The chain" to its last turn, and asks why the gate opened. */
  demonstrate(): void {
    const match = (this.#demonstration = new Match({ level: 'chain' }, SEED));
    const lines = solutions.chain!.duo;
    for (let turn = 0; turn < lines[0].length; turn++) {
      for (const [index, participantId] of match.seats.entries()) {
        const letter = lines[index]![turn]!;
        match.submit({ participantId, command: commandOf(match.world, participantId, letter) });
      }
    }
    this.#seat(match, 'together');
    const { recording } = this.review!;
    this.review!.selectCell(recording.trace.find(({ job }) => job.kind === 'gate')!.job.cell);
  }

  /** The game in play goes on if this fails. */
  load(file: File): Promise<void> {
    return this.loader.load(file, (value) => {
      const match = Match.fromReplay(value);
      const forTwo = match.hasBot || this.mode === 'bot' ? 'bot' : 'together';
      this.#seat(match, match.seats.length > 1 ? forTwo : 'alone');
    });
  }

  /** Does nothing unless the seat is awaited, so keys that are pressed while the bot thinks do not pile up. */
  play(seat: string, move: Move, shifted = false): void {
    const { turn: view, extensions } = this.match.read(seat);
    if (!extensions.session.yourTurn) return;
    const throwing = shifted || this.aiming === seat;
    let command: Command = { verb: 'wait' };
    if (move !== 'wait') command = throwing ? { verb: 'throw', direction: move } : commandToward(view, seat, move);
    this.#clear();
    this.match.submit({ participantId: seat, command });
    void this.#playBot();
  }

  /** Once the player has chosen. An answer is dropped if the table has moved on meanwhile. */
  async #playBot(): Promise<void> {
    const { session, seats } = this.match;
    if (this.mode !== 'bot' || this.match.read(seats[0]!).kind !== 'pending') return;
    const participantId = seats[1]!;
    const { turn: observation, extensions } = this.match.read(participantId);
    const answer = await askBot({ observation, participantId, legalCommands: extensions.session.legalCommands! });
    if (this.mode !== 'bot' || this.match.session !== session) return;
    this.match.submit({ participantId, command: answer.command }, true);
    this.botTrouble = answer.trouble;
    redraw();
  }

  #seat(match: Match, mode: Mode): void {
    this.#kept.set(placeOf(match.world.level, match.seats.length), match);
    this.match = match;
    this.mode = mode;
    this.#clear();
    void this.#playBot();
  }

  /** Forgets what was said about the last input. */
  #clear(): void {
    this.aiming = undefined;
    this.botTrouble = undefined;
    this.loader.dismiss();
    this.#review?.inspector.select(undefined);
  }
}
