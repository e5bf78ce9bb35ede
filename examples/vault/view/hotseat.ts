// The game at one keyboard: keys in, a screen of text out. It knows nothing of terminals.
import { createRandom, formatTrace, type Bot, type RandomState } from 'quiesce';
import type { Direction } from '../board.js';
import { commandToward } from '../commands.js';
import { readConfig } from '../config.js';
import { levels, vault, type Command, type View, type World } from '../game.js';
import type { Order } from '../turn.js';
import { labelsOf } from './labels.js';
import { hintsOf, newsOf } from './news.js';
import { recordTurn, type Recording } from './record.js';
import { drawLegend, drawView, type Paint } from './text.js';

type Meaning = Direction | 'wait' | 'aim';

/** A layout for each of two players. A lone player has both. */
const LAYOUTS: Record<string, Meaning>[] = [
  { w: 'north', d: 'east', s: 'south', a: 'west', space: 'wait', f: 'aim' },
  { up: 'north', right: 'east', down: 'south', left: 'west', '.': 'wait', return: 'aim' },
];
const HELP_FOR_ONE = ['arrows or WASD move and push, f then a direction throws, space waits'];
const HELP_FOR_TWO = [
  'red:  WASD move and push, f then a direction throws, space waits',
  'blue: arrows move and push, Enter then an arrow throws, . waits',
];
const ENDINGS = {
  won: 'You got away with it! Press n for the next level.',
  lost: 'The heist is over. Press u to undo, or r to start again.',
};

export interface HotseatOptions {
  level?: string | undefined;
  /** Who plays blue: a second person, a bot, or (by default) nobody. */
  blue?: 'person' | Bot<View, Command> | undefined;
  seed: number;
  paint?: Paint;
}

export class Hotseat {
  readonly #options: HotseatOptions;
  readonly #botRandom: RandomState;
  #first: World;
  #turns: Recording[] = [];
  /** By seat: the command that waits for the other seat's, or that a throw is being aimed. */
  readonly #chosen = new Map<string, Command | 'aim'>();
  #news: string[] = [];
  /** While the last turn is being explained, the first line shown. */
  #scroll: number | undefined;

  constructor(options: HotseatOptions) {
    this.#options = options;
    this.#botRandom = createRandom(`bot ${options.seed}`);
    this.#first = this.#create(options.level ?? levels[0]!.id);
  }

  get world(): World {
    return this.#turns.at(-1)?.world ?? this.#first;
  }

  /** `key` is a lower-case character, or a name such as `up` or `space`. */
  press(key: string): void {
    this.#news = [];
    if (this.#scroll !== undefined) {
      this.#scroll = key === 'up' || key === 'down' ? this.#scroll + (key === 'up' ? -1 : 1) : undefined;
    } else if (key === '?') this.#scroll = 0;
    else if (key === 'u') this.#rewind(this.#turns.length - 1);
    else if (key === 'r') this.#rewind(0);
    else if (key === 'n') {
      const index = levels.findIndex(({ id }) => id === this.world.level);
      this.#first = this.#create(levels[(index + 1) % levels.length]!.id);
      this.#rewind(0);
    } else if (this.world.status === 'playing') {
      const layout = LAYOUTS.findIndex((keys) => Object.hasOwn(keys, key));
      const seat = layout === 1 && this.#options.blue === 'person' ? 'blue' : 'red';
      if (layout >= 0) this.#choose(seat, LAYOUTS[layout]![key]!);
    }
  }

  screen(height = Infinity): string {
    if (this.#scroll !== undefined) return this.#explanation(height);
    const { world } = this;
    const { title, hint } = readConfig({ level: world.level }).level;
    const legend = drawLegend(world, this.#options.paint);
    const board = drawView(world, this.#options.paint, legend);
    const waiting = [...this.#chosen].map(([seat, choice]) =>
      choice === 'aim' ? `${seat}: throw which way?` : `${seat} is ready`,
    );
    return [
      `${title}: get each relic down the chute, then each thief to their exit.`,
      hint,
      '',
      board,
      '',
      ...(this.#options.blue === 'person' ? HELP_FOR_TWO : HELP_FOR_ONE),
      '? why   u undo   r restart   n next level   q quit',
      '',
      [...this.#news, ...waiting].join('; '),
      world.status === 'playing' ? hintsOf(world).join(' ') : ENDINGS[world.status],
    ].join('\n');
  }

  #create(level: string): World {
    return vault.create({ level, seats: this.#options.blue ? ['red', 'blue'] : ['red'] }, this.#options.seed);
  }

  #rewind(turns: number): void {
    this.#turns.length = Math.max(0, turns);
    this.#chosen.clear();
  }

  #choose(seat: string, meaning: Meaning): void {
    const aiming = this.#chosen.get(seat) === 'aim';
    this.#chosen.delete(seat);
    if (meaning === 'aim') {
      if (!aiming) this.#chosen.set(seat, 'aim');
      return;
    }
    let command: Command = { verb: 'wait' };
    if (meaning !== 'wait') {
      command = aiming ? { verb: 'throw', direction: meaning } : commandToward(this.world, seat, meaning);
    }
    // Played alone, an illegal command is refused with its reason, and the other seat loses nothing by it.
    if (!vault.isCommandLegal(this.world, seat, command)) return this.#play([{ participantId: seat, command }]);
    this.#chosen.set(seat, command);

    const orders: Order[] = [];
    for (const participantId of vault.participants(this.world).toSorted()) {
      const choice = this.#chosen.get(participantId) ?? this.#askBot(participantId);
      if (choice === undefined || choice === 'aim') return;
      orders.push({ participantId, command: choice });
    }
    this.#chosen.clear();
    this.#play(orders);
  }

  #askBot(participantId: string): Command | undefined {
    const { blue } = this.#options;
    if (typeof blue !== 'function') return undefined;
    return blue({
      observation: vault.observe(this.world, participantId),
      legalCommands: vault.legalCommands(this.world, participantId),
      participantId,
      random: this.#botRandom,
    });
  }

  #play(orders: readonly Order[]): void {
    const turn = recordTurn(this.world, orders);
    this.#news = newsOf(turn);
    // A refused stagger spends no turn, but its roll must be kept, or it would come up the same for ever.
    if (turn.spent || turn.limit) this.#turns.push(turn);
    else this.world.random = turn.world.random;
  }

  #explanation(height: number): string {
    const turn = this.#turns.at(-1);
    const lines = turn?.trace.length
      ? formatTrace(turn.trace, { label: labelsOf(turn) }).split('\n')
      : ['Nothing has happened.'];
    const room = Math.max(1, height - 2);
    const first = (this.#scroll = Math.max(0, Math.min(this.#scroll!, lines.length - room)));
    const footer = `${lines.length > room ? 'up and down scroll; any other' : 'any'} key goes back`;
    return ['Why the last turn went as it did:', ...lines.slice(first, first + room), footer].join('\n');
  }
}
