import type { AnyGame } from './game.js';

/** The games that a host can run, by exact id and version. Registries share nothing. */
export class GameRegistry {
  readonly #versionsById = new Map<string, Map<string, AnyGame>>();

  /** Adds a game beside its other versions. Throws if the id or version is blank, or the pair is taken. */
  register(game: AnyGame): void {
    for (const field of ['id', 'version'] as const) {
      const value: unknown = (game as AnyGame | undefined)?.[field];
      if (typeof value !== 'string' || value.trim() === '') {
        const given = typeof value === 'string' ? 'blank' : `of type ${typeof value}`;
        throw new TypeError(`game ${field} must be a non-blank string, but is ${given}`);
      }
    }
    const versions = this.#versionsById.get(game.id) ?? new Map<string, AnyGame>();
    if (versions.has(game.version)) {
      throw new Error(`game already registered: ${JSON.stringify(game.id)} version ${JSON.stringify(game.version)}`);
    }
    this.#versionsById.set(game.id, versions.set(game.version, game));
  }

  /** The registered object, or `undefined`. It never guesses a version. */
  get(id: string, version: string): AnyGame | undefined {
    return this.#versionsById.get(id)?.get(version);
  }

  /** Every registered pair, in lexical order of id, then version. */
  list(): { id: string; version: string }[] {
    return sortedKeys(this.#versionsById).flatMap((id) =>
      sortedKeys(this.#versionsById.get(id)!).map((version) => ({ id, version })),
    );
  }
}

function sortedKeys(map: Map<string, unknown>): string[] {
  return [...map.keys()].sort();
}
