import { duel } from '../duel/game.js';
import { vault } from '../vault/game.js';
import { botDuel, serveBot } from './page/bot.js';
import { servePage } from './page/routes.js';
import { serveGames } from './serve.js';

await serveGames([vault, duel, botDuel], async (app, host) => {
  serveBot(app, host);
  await servePage(app);
});
