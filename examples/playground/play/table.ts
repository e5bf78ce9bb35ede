/** The state of the Play tab: a match, who plays its seats, and the turn being looked over. */
import { createRandom, mctsBot } from 'quiesce';
import type { Direction } from '../../vault/board.js';
import { commandToward, type Command } from '../../vault/commands.js';
import { readConfig } from '../../vault/config.js';
import { imagine, vault } from '../../vault/game.js';
import type { Level } from '../../vault/levels.js';
import { commandOf, solutions } from '../../vault/solutions.js';
import { readJsonFile } from '../files/json.js';
import { redraw } from '../redraw.js';
import { Match } from './match.js';
import { Review } from './review.js';

export type Mode = 'alone' | 'together' | 'bot';

/** What a key or a button means, before the board decides between a step and a push. */
export type Move = Direction | 'wait';

const SEED = 1;

/** It thinks between a key and the next frame, so its budget is one of time. */
const bot = mctsBot(vault, { imagine, timeMs: 150, maxDepth: 8 });

export class Table {
  mode: Mode = 'alone';
  match = new Match({ seats: ['red'] }, SEED);
  /** The seat whose next direction is a throw, for play by pointer. */
  aiming: string | undefined;
  /** Why the last replay did not load. */
  problem = '';
  readonly #botRandom = createRandom('bot');
  #review: Review | undefined;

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

  start(level: string, mode: Mode): void {
    this.#seat(new Match({ level, seats: mode === 'alone' ? ['red'] : ['red', 'blue'] }, SEED), mode);
  }

  /** Plays "The chain" to its last turn, and asks why the gate opened. */
  demonstrate(): void {
    this.start('chain', 'together');
    const { match } = this;
    const lines = solutions.chain!.duo;
    for (let turn = 0; turn < lines[0].length; turn++) {
      for (const [index, participantId] of match.seats.entries()) {
        const letter = lines[index]![turn]!;
        match.submit({ participantId, command: commandOf(match.world, participantId, letter) });
      }
    }
    const { recording } = this.review!;
    this.review!.selectCell(recording.trace.find(({ job }) => job.kind === 'gate')!.job.cell);
  }

  /** The game in play goes on if this fails. */
  async load(file: File): Promise<void> {
    try {
      const match = Match.fromReplay(await readJsonFile(file));
      this.#seat(match, match.seats.length > 1 ? 'together' : 'alone');
    } catch (error) {
      this.problem = `${file.name} did not load: ${(error as Error).message}.`;
    }
    redraw();
  }

  /** Does nothing unless the seat is awaited. */
  play(seat: string, move: Move, shifted = false): void {
    const { turn: view, extensions } = this.match.read(seat);
    if (!extensions.session.yourTurn) return;
    const throwing = shifted || this.aiming === seat;
    let command: Command = { verb: 'wait' };
    if (move !== 'wait') command = throwing ? { verb: 'throw', direction: move } : commandToward(view, seat, move);
    this.aiming = undefined;
    this.problem = '';
    this.match.submit({ participantId: seat, command });
    if (this.mode === 'bot' && this.match.read(seat).kind === 'pending') this.#playBot(this.match.seats[1]!);
  }

  #playBot(participantId: string): void {
    const { turn: observation, extensions } = this.match.read(participantId);
    const legalCommands = extensions.session.legalCommands!;
    const command = bot({ observation, legalCommands, participantId, random: this.#botRandom });
    this.match.submit({ participantId, command });
  }

  #seat(match: Match, mode: Mode): void {
    this.match = match;
    this.mode = mode;
    this.aiming = undefined;
    this.problem = '';
  }
}
