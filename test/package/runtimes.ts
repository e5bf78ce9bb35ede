import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

/**
 * Installs Bun, Deno and workerd in this folder. They are too large to be among the project's own packages.
 * Returns a function that runs a command in a folder, and gives what it printed.
 */
export async function installRuntimes(folder) {
  cpSync(join(import.meta.dirname, 'runtimes'), folder, { recursive: true });
  await execa('npm', ['ci'], { cwd: folder });
  const options = { localDir: folder, preferLocal: true, env: { DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' } };
  return async (cwd, program, ...args) => (await execa(program, args, { ...options, cwd })).stdout;
}
