import { duel, earlierDuel } from '../duel/game.js';
import { vault } from '../vault/game.js';
import { botDuel, moveBot } from './page/bot.js';
import { servePage } from './page/routes.js';
import { serveGames } from './serve.js';

const earlier = [earlierDuel, { ...earlierDuel, id: botDuel.id }];

await serveGames([vault, duel, botDuel, ...earlier], { addRoutes: servePage, onChange: moveBot });
