/** Bots and the solver play a game directly, in memory and without a session. These are their calls into its rules. */
import { BrandedError } from '../../base/brand.js';
import { describeError } from '../../base/describe.js';
import { assertArray } from '../../base/guards.js';
import { cloneJson } from '../../base/json/clone.js';
import { includesJson } from '../../base/json/equal.js';
import { type AnyGame, type CollectedIntent, type GameDefinition, type RuleName, RULES } from '../../protocol/game.js';
import { firstOutOfOrder } from '../../protocol/participants.js';
import { checkReturnedState } from '../../session/rules.js';
import type { Replay } from '../../session/session.js';

/** A rule, a bot or an agent failed in `playout`, a comparison, `playSeat`, `solve` or a search. What was thrown is the `cause`. */
export class PlayError extends BrandedError {
  static override readonly brand = 'quiesce.PlayError';
  override readonly name = 'PlayError';
  /**
   * From `solve`, a comparison's rules and a recording `playout`: the game so far, with the turn that failed if its commands
   * were in. `checkGame(game, { replay })` takes it.
   */
  declare readonly replay?: Replay;
}

/** Remembers what was called last, so that one `catch` around a whole game can say what failed. */
export class Calls<Config, State, Command> {
  /** The rule or bot that was called last. */
  callee: string | undefined = 'create';
  private seat: string | undefined = undefined;

  constructor(readonly game: GameDefinition<Config, State, unknown, Command>) {}

  /** Notes what is about to be called, and returns the game. */
  to(callee: string, seat?: string): GameDefinition<Config, State, unknown, Command> {
    this.callee = callee;
    this.seat = seat;
    return this.game;
  }

  /** The game, for a session to play: each of its rules notes that it is called. */
  noting(): AnyGame {
    return wrapRules(this.game, (name, rule) => (...values) => {
      this.to(name, typeof values[1] === 'string' ? values[1] : undefined);
      return rule(...values);
    });
  }

  /** What is thrown from now on is no failure of a call, and says so itself. */
  toNothing(): void {
    this.callee = undefined;
  }

  /** Who acts, in the lexical order that a session gives a batch. It may be an array of the state. */
  participants(state: State): readonly string[] {
    const seats = this.to('participants').participants(state);
    assertArray(seats, 'participants()');
    return firstOutOfOrder(seats) === undefined ? seats : [...seats].sort();
  }

  /** What the seat may put in a batch, which is nothing only if the game has `sampleCommand`. */
  legalCommands(state: State, seat: string): readonly Command[] {
    const commands = this.to('legalCommands', seat).legalCommands(state, seat);
    assertArray(commands, 'legalCommands');
    return this.playable(commands, state, seat);
  }

  /** The same, from a list that the caller has read. */
  playable(commands: readonly Command[], state: State, seat: string): readonly Command[] {
    const { game } = this;
    const listed =
      game.legalInterrupts === undefined
        ? commands
        : withoutInterrupts(commands, this.to('legalInterrupts', seat).legalInterrupts!(state, seat));
    if (game.sampleCommand === undefined) assertHasCommands(listed, seat);
    return listed;
  }

  /** The state and the intents are the game's to change. */
  resolveTurn(state: State, intents: readonly CollectedIntent<Command>[]): State {
    const next = this.to('resolveTurn').resolveTurn(state, intents);
    checkReturnedState(next, 'resolveTurn');
    return next;
  }

  clone(state: State): State {
    const game = this.to('clone');
    if (game.clone === undefined) return cloneJson(state);
    const copy = game.clone(state);
    checkReturnedState(copy, 'clone');
    return copy;
  }

  /** `where` follows the game's id. An error from a bot's search keeps its text and hands on its cause. */
  fail(thrown: unknown, where: string, replay?: Replay): never {
    if (this.callee === undefined) throw thrown;
    const callee = this.seat === undefined ? this.callee : `${this.callee} for seat "${this.seat}"`;
    const error = new PlayError(`${callee} failed in "${this.game.id}", ${where}: ${describeError(thrown)}`, {
      cause: thrown instanceof PlayError ? thrown.cause : thrown,
    });
    throw withReplay(error, replay);
  }
}

/** Not enumerable, like `cause`: a console would print every turn of it, and scroll the message away. */
export function withReplay<Failure extends Error>(error: Failure, replay: Replay | undefined): Failure {
  return replay ? Object.defineProperty(error, 'replay', { value: replay, writable: true, configurable: true }) : error;
}

/** A session plays a command that is in both lists as an interrupt, so no batch may hold it. */
export function withoutInterrupts<Command>(
  commands: readonly Command[],
  interrupts: readonly unknown[],
): readonly Command[] {
  return commands.filter((command) => !includesJson(interrupts, command));
}

export function assertHasCommands(commands: readonly unknown[] | undefined, seat: string): void {
  if (!commands?.length) {
    throw new Error(`seat "${seat}" must act, but legalCommands lists nothing for it; give it a command that passes`);
  }
}

export type Rule = (...values: unknown[]) => unknown;

/** The same game, with each rule that it has replaced. */
export function wrapRules(game: AnyGame, wrap: (name: RuleName, rule: Rule) => Rule): AnyGame {
  const rules = game as unknown as Record<string, Rule | undefined>;
  const wrapped: Record<string, unknown> = { id: game.id, version: game.version };
  for (const name of Object.keys(RULES) as RuleName[]) {
    if (rules[name]) wrapped[name] = wrap(name, rules[name].bind(game));
  }
  return wrapped as unknown as AnyGame;
}
