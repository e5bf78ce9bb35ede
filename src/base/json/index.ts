export { canonicalJson } from './canonical.js';
export { assertJsonObject, assertJsonValue } from './copy.js';
export type { JsonObject, JsonValue } from './value.js';
