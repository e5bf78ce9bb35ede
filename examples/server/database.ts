import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import type { Queryable } from 'quiesce';

export interface Database extends Queryable {
  close(): Promise<void>;
}

export function connectToPostgres(connectionString: string): Database {
  const pool = new pg.Pool({
    connectionString,
    connectionTimeoutMillis: 5000,
    // Only the server can cancel a statement. Not as a start-up parameter, which PgBouncer refuses.
    // eslint-disable-next-line @typescript-eslint/no-misused-promises -- The pool awaits it, whatever its types say.
    onConnect: (client) => client.query("SET statement_timeout = '5s'"),
    // For a server that has gone silent. It cancels nothing, so it must be the longer.
    query_timeout: 8000,
  });
  // Without a listener, an idle connection that breaks would end the process. The pool replaces it.
  pool.on('error', (error) => console.error(`Lost an idle database connection: ${error.message}`));
  return { query: (text, values) => pool.query(text, values), close: () => pool.end() };
}

export async function openEmbedded(folder: string): Promise<Database> {
  lock(folder);
  const { PGlite } = await import('@electric-sql/pglite');
  const data = join(folder, 'pglite');
  if (!existsSync(data)) {
    // Made aside and then moved, since a database whose creation was interrupted may never open.
    const draft = `${data}.draft`;
    rmSync(draft, { recursive: true, force: true });
    await (await PGlite.create(draft)).close();
    renameSync(draft, data);
  }
  return PGlite.create(data);
}

/**
 * PGlite lets two processes open one folder, and they then corrupt it. Each process leaves its mark before it looks
 * for others, so two that start together cannot both miss; the mark of a process that was killed does not count.
 */
function lock(folder: string): void {
  const mark = (pid: number): string => join(folder, `server-${pid}.lock`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(mark(process.pid), '');
  process.on('exit', () => rmSync(mark(process.pid), { force: true }));
  for (const file of readdirSync(folder)) {
    const pid = Number(/^server-(\d+)\.lock$/.exec(file)?.[1]);
    if (!pid || pid === process.pid) continue;
    if (isRunning(pid)) {
      throw new Error(
        `process ${pid} is using ${folder}. Stop it, set another DATA_DIR, or share a database with DATABASE_URL. ` +
          `If that process is not a server, delete ${mark(pid)}.`,
      );
    }
    rmSync(mark(pid), { force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
