import { serveGames } from '../../../examples/server/serve.js';
import { auction } from '../../hosting/simulation/auction.js';

await serveGames([auction]);
