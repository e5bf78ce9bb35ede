/** What a check accepts beyond the grammar of JSON. */
export interface JsonRules {
  /** The longest JSON text, in UTF-16 code units, escapes aside. Included. */
  readonly maxLength: number;
  /** How many arrays and objects may lie inside one another. Included. */
  readonly maxDepth: number;
  /** Whether a property that is `undefined` counts as absent, rather than as an error. */
  readonly dropsUndefined: boolean;
  /** Says what is wrong with an object that is JSON but must not appear here. */
  readonly objection: ((object: object) => string | undefined) | undefined;
}

/** Any value. */
export const VALUE: JsonRules = { maxLength: 16_777_216, maxDepth: 128, dropsUndefined: false, objection: undefined };

/** A command or an extensions object. */
export const WIRE: JsonRules = { maxLength: 1_048_576, maxDepth: 128, dropsUndefined: false, objection: undefined };

/** A game's state or config, where optional fields are commonly set to `undefined`. */
export const STATE: JsonRules = { maxLength: 16_777_216, maxDepth: 128, dropsUndefined: true, objection: undefined };
