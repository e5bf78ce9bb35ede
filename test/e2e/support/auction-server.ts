/** The example server with the auction. It notes each finished game in the table `noticed`, and not reliably. */
import pg from 'pg';
import { serveGames } from '../../../examples/server/serve.js';
import { auction, registryOf } from '../../hosting/simulation/auction.js';

const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL, max: 1 }).on('error', () => {});

await serveGames([auction, registryOf().get(auction.id, '2')!], {
  async onChange({ sessionId, stamp, over }) {
    if (!over) return;
    const { rows } = await pool.query('INSERT INTO attempts VALUES ($1) RETURNING number', [sessionId]);
    const { number } = rows[0];
    if (number % 5 === 1) throw new Error('the mail is down');
    // Where it hangs, it will die with its host.
    if (number === 2 || number === 3) await new Promise(() => {});
    await pool.query('INSERT INTO noticed VALUES ($1, $2)', [sessionId, stamp]);
  },
});
