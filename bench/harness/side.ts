import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import type { Requests } from './worker.js';

/** A worker process, seen from the runner. */
export class Side {
  readonly #child: ChildProcess;
  readonly #exit = new AbortController();

  constructor(workerFile: string, suiteFile: string) {
    this.#child = fork(workerFile, [pathToFileURL(suiteFile).href], {
      execArgv: [],
      serialization: 'advanced',
      env: { ...process.env, NODE_ENV: 'production' },
    });
    this.#child.on('exit', (code) => this.#exit.abort(`${suiteFile} exited with code ${code}`));
  }

  async ask<Name extends keyof Requests>(
    name: Name,
    ...args: Parameters<Requests[Name]>
  ): Promise<Awaited<ReturnType<Requests[Name]>>> {
    this.#child.send({ name, args });
    const [reply] = (await once(this.#child, 'message', { signal: this.#exit.signal })) as [{ value: never }];
    return reply.value;
  }

  stop(): void {
    this.#child.disconnect();
  }
}
