import { serveGames } from '../../examples/server/serve.js';
import { skirmish } from '../sessions/skirmish.js';

await serveGames([skirmish]);
