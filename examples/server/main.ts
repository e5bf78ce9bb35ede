import { duel } from '../duel/game.js';
import { vault } from '../vault/game.js';
import { serveGames } from './serve.js';

await serveGames([vault, duel]);
