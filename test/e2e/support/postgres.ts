/** A throwaway PostgreSQL on loopback, for the end-to-end tests and the benchmark. */
import { chown, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import getPort from 'get-port';
import pg from 'pg';
import { globSync } from 'tinyglobby';

const NOT_INSTALLED = `PostgreSQL's initdb was not found. Install the server with one of these, then run this again:
  sudo apt-get install postgresql
  micromamba create -p /tmp/postgresql -c conda-forge postgresql && export PATH="/tmp/postgresql/bin:$PATH"`;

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
  const binaries = findBinaries();
  const folder = await mkdtemp(join(tmpdir(), 'quiesce-postgres-'));
  const owner = await unprivilegedOwner();
  if (owner) await chown(folder, owner.uid, owner.gid);
  const run = execa({ ...owner, cwd: folder, env: { LC_ALL: 'C' } });
  await run(join(binaries, 'initdb'), ['-D', folder, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync']);

  const port = await getPort({ host: '127.0.0.1' });
  const server = run(join(binaries, 'postgres'), ['-D', folder, '-h', '127.0.0.1', '-p', `${port}`, '-k', '']);
  await new Promise<void>((resolve, reject) => {
    server.stderr.on('data', (chunk) => String(chunk).includes('ready to accept connections') && resolve());
    server.catch(reject);
  });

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
      await admin.end();
      server.kill('SIGINT');
      await server;
      await rm(folder, { recursive: true });
    },
  };
}

/** conda-forge puts the server on the PATH; Debian keeps it in a folder for each version. */
function findBinaries(): string {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/lib/postgresql/*/bin'];
  for (const folder of folders) {
    const [initdb] = globSync(join(folder, 'initdb'), { absolute: true });
    if (initdb !== undefined) return dirname(initdb);
  }
  throw new NotInstalledError(NOT_INSTALLED);
}

/** PostgreSQL refuses to run as root. */
async function unprivilegedOwner(): Promise<{ uid: number; gid: number } | undefined> {
  if (process.getuid?.() !== 0) return undefined;
  const id = async (flag: string): Promise<number> => Number((await execa('id', [flag, 'nobody'])).stdout);
  return { uid: await id('-u'), gid: await id('-g') };
}
