/** The example server as a process of its own, for the end-to-end tests and the benchmark. */
import { basename } from 'node:path';
import { build } from 'esbuild';
import { execaNode } from 'execa';
import type { CreatedSession } from '../../../examples/server/app.js';

export interface Server {
  url: string;
  /** What it has written to stderr. */
  log(): string;
  /** Sends a signal that does not end the process, such as SIGSTOP. */
  signal(signal: NodeJS.Signals): void;
  /** Resolves to the exit code, or to `undefined` if the signal ended the process. */
  stop(signal: NodeJS.Signals): Promise<number | undefined>;
}

const UNSET = { LISTEN_HOST: '', PORT: '0', DATABASE_URL: '', TURN_TIMEOUT_MS: '' };

/** Returns the entry as plain JavaScript, which starts quickly and runs without a loader. */
export async function compileServer(entry: string, folder: string = 'test/e2e/dist'): Promise<string> {
  const outfile = `${folder}/${basename(entry, '.ts')}.js`;
  const alias = { quiesce: './src/index.ts' };
  await build({
    entryPoints: [entry],
    outfile,
    alias,
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
  });
  return outfile;
}

/** Resolves once the server listens, and rejects with its output if it exits first. */
export async function startServer(entry: string, env: Record<string, string>, cwd: string = '.'): Promise<Server> {
  const nodeOptions = entry.endsWith('.ts') ? ['--import', 'tsx'] : [];
  const child = execaNode(entry, { cwd, nodeOptions, ipc: false, env: { ...UNSET, ...env }, reject: false });
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.once('data', (chunk) => resolve(/http:[^,]+/.exec(String(chunk))![0]));
    void child.then(({ exitCode }) => reject(new Error(`the server exited with ${exitCode}: ${log}`)));
  });
  return {
    url,
    log: () => log,
    signal: (signal) => void child.kill(signal),
    async stop(signal) {
      child.kill(signal);
      return (await child).exitCode;
    },
  };
}

export async function createSession(url: string, body: object = {}): Promise<CreatedSession> {
  const response = await fetch(`${url}/v1/sessions`, { method: 'POST', body: JSON.stringify(body) });
  if (response.status !== 201) throw new Error(`could not create a session: ${await response.text()}`);
  return (await response.json()) as CreatedSession;
}
