import { describeValue } from '../base/describe.js';
import { type AnyGame, assertGame, type GameDefinition } from './game.js';

/** The games that a host can run, by exact id and version. Registries share nothing. */
export class GameRegistry {
  readonly #versionsById = new Map<string, Map<string, AnyGame>>();

  /** Adds a game beside its other versions. Throws if the id or version is blank, or the pair is taken. */
  register<Config, State, Observation, Command, LegalCommand = Command>(
    game: GameDefinition<Config, State, Observation, Command, LegalCommand>,
  ): void {
    assertGame(game);
    const versions = this.#versionsById.get(game.id) ?? new Map<string, AnyGame>();
    if (versions.has(game.version)) {
      throw new Error(`game already registered: ${describeValue(game.id)} version ${describeValue(game.version)}`);
    }
    this.#versionsById.set(game.id, versions.set(game.version, game));
  }

  /** The registered object, or `undefined`. It never guesses a version. The types are your word: nothing checks them. */
  get<Config = unknown, State = unknown, Observation = unknown, Command = unknown, LegalCommand = Command>(
    id: string,
    version: string,
  ): GameDefinition<Config, State, Observation, Command, LegalCommand> | undefined;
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
