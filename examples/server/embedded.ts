/** PGlite: PostgreSQL inside this process, so that the example starts with no set-up. */
import {
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import type { Database } from './database.js';

// PGlite starts with fsync off. Its fdatasync, which PostgreSQL would choose for the log, does nothing.
const startParams = [...PGlite.defaultStartParams, '-c', 'fsync=on', '-c', 'wal_sync_method=fsync'];

/** The part of Emscripten's file system that passes calls on to Node. `nfd` is Node's descriptor. */
interface NodeCalls {
  tryFSOperation(operation: () => void): void;
  stream_ops: { fsync?: (stream: { nfd: number }) => void };
}

/** PGlite's own has no `fsync`, and reports success for it. */
class DurableFS extends NodeFS {
  override async init(...parameters: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const { emscriptenOpts } = await super.init(...parameters);
    emscriptenOpts.preRun!.push(({ NODEFS }: { NODEFS: NodeCalls }) => {
      NODEFS.stream_ops.fsync = ({ nfd }) => NODEFS.tryFSOperation(() => flush(nfd));
    });
    return { emscriptenOpts };
  }
}

export async function openEmbedded(folder: string): Promise<Database> {
  lock(folder);
  const data = join(folder, 'pglite');
  if (!existsSync(data)) {
    // Made aside and then moved, since a database whose creation was interrupted may never open.
    const draft = `${data}.draft`;
    rmSync(draft, { recursive: true, force: true });
    await (await PGlite.create(draft)).close();
    const names = readdirSync(draft, { recursive: true, encoding: 'utf8' });
    for (const name of [...names, '.']) flushPath(join(draft, name));
    renameSync(draft, data);
    flushPath(folder);
  }
  return PGlite.create({ fs: new DurableFS(data), startParams });
}

function flush(descriptor: number): void {
  // Windows cannot flush a folder.
  if (process.platform !== 'win32' || fstatSync(descriptor).isFile()) fsyncSync(descriptor);
}

function flushPath(path: string): void {
  const descriptor = openSync(path, statSync(path).isFile() ? 'r+' : 'r');
  flush(descriptor);
  closeSync(descriptor);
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
