export { canonicalJson } from './canonical.js';
export { assertJsonObject, assertJsonValue } from './copy.js';
export type { JsonObject, JsonPrimitive, JsonValue } from './value.js';
