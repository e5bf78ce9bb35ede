export { checkGame, type CheckGameOptions, type CheckReplayOptions } from './check-game.js';
export { GameCheckError } from './error.js';
export type { CheckGameResult } from './subject.js';
export type { GameCheckCode } from './violation.js';
