/** Every game that was begun or loaded. None takes the place of another, so looking at one loses nothing. */
import type { Match } from './match.js';

export type Mode = 'alone' | 'together' | 'bot';

export interface Game {
  /** Where it came from, to tell it from the others on its level. */
  title: string;
  match: Match;
  mode: Mode;
}

export class Games {
  /** Oldest first. */
  #games: Game[] = [];
  /** For each level and number of seats, the game that was last in view. */
  readonly #latest = new Map<string, Game>();

  latest(level: string, seats: number): Game | undefined {
    return this.#latest.get(placeOf(level, seats));
  }

  /** The games on this one's level, for as many seats. */
  alongside(game: Game): Game[] {
    return this.#games.filter((other) => placeOfGame(other) === placeOfGame(game));
  }

  /** Makes it the latest. A new game replaces those alongside it that are empty, or the same as it. */
  visit(game: Game): void {
    if (!this.#games.includes(game)) {
      const spare = this.alongside(game).filter(({ match }) => match.isBlank || match.hasSameMoves(game.match));
      this.#games = [...this.#games.filter((other) => !spare.includes(other)), game];
    }
    this.#latest.set(placeOfGame(game), game);
  }
}

function placeOf(level: string, seats: number): string {
  return `${level} for ${seats}`;
}

function placeOfGame({ match }: Game): string {
  return placeOf(match.world.level, match.seats.length);
}
