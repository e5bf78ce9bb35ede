/** A throwaway PostgreSQL on loopback, for the end-to-end tests and the benchmark. */
import { chown, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import getPort from 'get-port';
import pg from 'pg';
import { globSync } from 'tinyglobby';

export class NotInstalledError extends Error {}

export interface Postgres {
  /** Makes an empty database and returns its URL. */
  createDatabase(): Promise<string>;
  /** Ends every client's connection, as a restart of the database would. */
  dropConnections(): Promise<void>;
  /** Stops the server and deletes its data. */
  stop(): Promise<void>;
}

export async function startPostgres(): Promise<Postgres> {
  const initdb = findProgram('initdb', 'postgresql');
  const place = await createPlace();
  const { folder } = place;
  await execa(initdb, ['-D', folder, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync'], optionsFor(place));

  const port = await getPort({ host: '127.0.0.1' });
  const flags = ['-D', folder, '-h', '127.0.0.1', '-p', `${port}`, '-k', ''];
  const stop = await serve(place, join(dirname(initdb), 'postgres'), flags, 'ready to accept connections');

  const url = (database: string): string => `postgres://postgres@127.0.0.1:${port}/${database}`;
  const admin = new pg.Client(url('postgres'));
  await admin.connect();
  let databases = 0;
  return {
    async createDatabase() {
      const name = `test${++databases}`;
      await admin.query(`CREATE DATABASE ${name}`);
      return url(name);
    },
    async dropConnections() {
      await admin.query(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname LIKE 'test%'`);
    },
    async stop() {
      // A pool's `end` resolves before its connections have closed, and one that is cut off then throws.
      const open = `SELECT FROM pg_stat_activity WHERE datname LIKE 'test%' AND backend_type = 'client backend'`;
      for (let look = 0; look < 100 && (await admin.query(open)).rowCount; look++) await sleep(20);
      await admin.end();
      await stop();
    },
  };
}

/** A PgBouncer that pools by transaction, in front of the server at `target`. */
export async function startPgBouncer(target: string): Promise<{ url: string; stop: () => Promise<void> }> {
  const program = findProgram('pgbouncer', 'pgbouncer');
  const place = await createPlace();
  const url = new URL(target);
  const port = await getPort({ host: '127.0.0.1' });
  const settings = `[databases]
* = host=${url.hostname} port=${url.port} user=${url.username}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
`;
  await writeFile(join(place.folder, 'pgbouncer.ini'), settings);
  url.port = `${port}`;
  return { url: url.href, stop: await serve(place, program, ['pgbouncer.ini'], 'process up') };
}

/** A folder for a server, and the user that it runs as. */
interface Place {
  folder: string;
  owner: { uid: number; gid: number } | undefined;
}

async function createPlace(): Promise<Place> {
  const folder = await mkdtemp(join(tmpdir(), 'quiesce-postgres-'));
  const owner = await unprivilegedOwner();
  if (owner) await chown(folder, owner.uid, owner.gid);
  return { folder, owner };
}

function optionsFor({ folder, owner }: Place): { cwd: string; env: Record<string, string> } {
  return { ...owner, cwd: folder, env: { LC_ALL: 'C' } };
}

/** Waits until the server logs `ready`. What it returns stops the server and deletes its folder. */
async function serve(place: Place, program: string, flags: string[], ready: string): Promise<() => Promise<void>> {
  const server = execa(program, flags, optionsFor(place));
  await new Promise<void>((resolve, reject) => {
    server.stderr.on('data', (chunk) => String(chunk).includes(ready) && resolve());
    server.catch(reject);
  });
  return async () => {
    server.kill('SIGINT');
    await server;
    await rm(place.folder, { recursive: true });
  };
}

/** conda-forge puts programs on the PATH; Debian keeps PostgreSQL's in a folder for each version. */
function findProgram(name: string, from: string): string {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/lib/postgresql/*/bin', '/usr/sbin'];
  for (const folder of folders) {
    const [program] = globSync(join(folder, name), { absolute: true });
    if (program !== undefined) return program;
  }
  throw new NotInstalledError(`${name} was not found. Install it, then run this again: sudo apt-get install ${from}`);
}

/** Both servers refuse to run as root. */
async function unprivilegedOwner(): Promise<{ uid: number; gid: number } | undefined> {
  if (process.getuid?.() !== 0) return undefined;
  const id = async (flag: string): Promise<number> => Number((await execa('id', [flag, 'nobody'])).stdout);
  return { uid: await id('-u'), gid: await id('-g') };
}
