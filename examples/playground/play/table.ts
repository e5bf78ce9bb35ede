/** The state of the Play tab: the games begun, who plays the one in view, and the turn being looked over. */
import type { Direction } from '../../vault/board.js';
import { commandToward, type Command } from '../../vault/commands.js';
import { readConfig } from '../../vault/config.js';
import { levels, type Level } from '../../vault/levels.js';
import { commandOf, solutions } from '../../vault/solutions.js';
import { thiefOf } from '../../vault/world.js';
import { Loader } from '../files/loader.js';
import { redraw } from '../redraw.js';
import type { Inspector } from '../trace/inspector.js';
import { askBot } from './bot.js';
import { Games, type Game, type Mode } from './games.js';
import { Match } from './match.js';
import { Review } from './review.js';

/** What a key or a button means, before the board decides between a step and a push. */
export type Move = Direction | 'wait';

const SEED = 1;

export class Table {
  game!: Game;
  /** The seats whose next direction is a throw, for play by pointer. */
  readonly aiming = new Set<string>();
  /** Why the bot only waited in the last turn. */
  botTrouble: string | undefined;
  readonly loader = new Loader();
  readonly games = new Games();
  /** The mode that the player last chose or played in. Only watching a replay or the demonstration leaves it be. */
  #ownMode: Mode = 'alone';
  #review: Review | undefined;

  constructor() {
    this.choose(levels[0]!.id);
  }

  get match(): Match {
    return this.game.match;
  }

  get mode(): Mode {
    return this.game.mode;
  }

  get level(): Level {
    return readConfig({ level: this.match.world.level }).level;
  }

  get review(): Review | undefined {
    const { recording } = this.match;
    if (recording !== this.#review?.recording) this.#review = recording && new Review(recording);
    return this.#review;
  }

  get inspector(): Inspector | undefined {
    return this.review?.inspector;
  }

  /** The seats that people play. */
  get players(): readonly string[] {
    return this.mode === 'bot' ? this.match.seats.slice(0, 1) : this.match.seats;
  }

  /** Goes to the game of this level and mode. A bot takes over the second seat of a game for two, or gives it back. */
  choose(level: string, mode = this.#ownMode): void {
    const seats = mode === 'alone' ? ['red'] : ['red', 'blue'];
    const game = this.games.latest(level, seats.length) ?? {
      title: 'Your game',
      match: new Match({ level, seats }, SEED),
      mode,
    };
    this.#ownMode = game.mode = mode;
    this.show(game);
  }

  show(game: Game): void {
    this.games.visit(game);
    this.game = game;
    this.aiming.clear();
    this.#clear();
    void this.#playBot();
  }

  goTo(turn: number): void {
    this.aiming.clear();
    this.#clear();
    this.match.goTo(turn);
  }

  /** Takes back the command that is pending, or else the last turn. */
  turnBack(): void {
    const { world, isPending } = this.match;
    this.goTo(isPending ? world.turn : world.turn - 1);
  }

  /** Plays "The chain" to its last turn, and asks why the gate opened. */
  demonstrate(): void {
    const match = new Match({ level: 'chain' }, SEED);
    const lines = solutions.chain!.duo;
    for (let turn = 0; turn < lines[0].length; turn++) {
      for (const [index, participantId] of match.seats.entries()) {
        const letter = lines[index]![turn]!;
        match.submit({ participantId, command: commandOf(match.world, participantId, letter) });
      }
    }
    this.show({ title: 'Demonstration', match, mode: 'together' });
    const { recording } = this.review!;
    this.review!.selectCell(recording.trace.find(({ job }) => job.kind === 'gate')!.job.cell);
  }

  /** The game in play goes on if this fails. */
  open(file: File): Promise<void> {
    return this.loader.load(file, (value) => {
      const match = Match.fromReplay(value);
      const forTwo = match.hasBot || this.mode === 'bot' ? 'bot' : 'together';
      this.show({ title: file.name, match, mode: match.seats.length > 1 ? forTwo : 'alone' });
    });
  }

  /** Makes the seat's next direction a throw, or a step again. With empty hands, a throw is refused at once. */
  aim(seat: string): void {
    if (!thiefOf(this.match.world, seat)!.holding) return this.play(seat, 'north', true);
    this.#clear();
    if (!this.aiming.delete(seat)) this.aiming.add(seat);
  }

  /** Does nothing unless the seat is awaited, so keys that are pressed while the bot thinks do not pile up. */
  play(seat: string, move: Move, shifted = false): void {
    const { turn: view, extensions } = this.match.read(seat);
    if (!extensions.session.yourTurn) return;
    const throwing = this.aiming.delete(seat) || shifted;
    let command: Command = { verb: 'wait' };
    if (move !== 'wait') command = throwing ? { verb: 'throw', direction: move } : commandToward(view, seat, move);
    this.#clear();
    this.#ownMode = this.mode;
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

  /** Forgets what was said about the last input. */
  #clear(): void {
    this.match.refusals = [];
    this.botTrouble = undefined;
    this.loader.dismiss();
    this.#review?.inspector.select(undefined);
  }
}
