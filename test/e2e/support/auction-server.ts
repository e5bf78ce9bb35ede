import { serveGames } from '../../../examples/server/serve.js';
import { auction } from '../../simulation/auction.js';

await serveGames([auction]);
