export { checkGame, type CheckGameOptions, type CheckReplayOptions } from './check-game.js';
export { GameCheckError, type GameCheckCode } from './error.js';
export type { CheckGameResult } from './subject.js';
