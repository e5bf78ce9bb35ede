/** Why a check refused a value: the `code` of its `TypeError`. */
export type JsonFaultCode = 'not_json' | 'too_large' | 'too_deep' | 'leaks_random';

export interface Problem {
  readonly code: JsonFaultCode;
  /** What follows the path in the message. */
  readonly text: string;
}

/** How much length is left for values that share one limit. */
export interface Room {
  lengthLeft: number;
}

/** What a check accepts beyond the grammar of JSON. */
export interface JsonRules {
  /** The longest JSON text, in UTF-16 code units, escapes aside. Included. */
  readonly maxLength: number;
  /** How many arrays and objects may lie inside one another. Included. */
  readonly maxDepth: number;
  /** Whether a property that is `undefined` counts as absent, rather than as an error. */
  readonly dropsUndefined: boolean;
  /** Says what is wrong with an object that is JSON but must not appear here. */
  readonly objection: ((object: object) => Problem | undefined) | undefined;
}

/** Any value. */
export const VALUE: JsonRules = { maxLength: 16_777_216, maxDepth: 128, dropsUndefined: false, objection: undefined };

/** A command or an extensions object. */
export const WIRE: JsonRules = { maxLength: 1_048_576, maxDepth: 128, dropsUndefined: false, objection: undefined };

/** A game's state or config, where optional fields are commonly set to `undefined`. */
export const STATE: JsonRules = { maxLength: 16_777_216, maxDepth: 128, dropsUndefined: true, objection: undefined };

/** The rules for a value that lies this many levels down in one that must keep to `rules`. */
export function nestedIn(rules: JsonRules, levels: number): JsonRules {
  return { ...rules, maxDepth: rules.maxDepth - levels };
}
