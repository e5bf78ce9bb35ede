export { checkGame, type CheckGameOptions, type CheckGameResult, type CheckReplayOptions } from './check-game.js';
export { GameCheckError, type GameCheckCode } from './error.js';
