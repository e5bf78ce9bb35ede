import { duel } from '../duel/game.js';
import { vault } from '../vault/game.js';
import { botDuel, moveBot } from './page/bot.js';
import { servePage } from './page/routes.js';
import { serveGames } from './serve.js';

// Stored duels of version 2 play on by today's rules, which differ only in the order of a bomb's hits.
const earlier = [duel, botDuel].map((game) => ({ ...game, version: '2' }));

await serveGames([vault, duel, botDuel, ...earlier], { addRoutes: servePage, onChange: moveBot });
