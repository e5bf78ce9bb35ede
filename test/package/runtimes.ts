import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

/** Installs Bun, Deno and workerd in this folder. They are too large to be among the project's own packages. */
export async function installRuntimes(folder) {
  cpSync(join(import.meta.dirname, 'runtimes'), folder, { recursive: true });
  await execa('npm', ['ci'], { cwd: folder });
}
