import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build, stop } from 'esbuild';
import type { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';

const source = (file: string): string => join(import.meta.dirname, 'browser', file);

/** The script is bundled as the server starts, so that the example has no build step. */
export async function servePage(app: Hono): Promise<void> {
  const { outputFiles } = await build({ entryPoints: [source('main.ts')], bundle: true, minify: true, write: false });
  await stop();
  const page = await readFile(source('index.html'), 'utf8');
  const files = [
    ['/', 'text/html', page],
    ['/style.css', 'text/css', await readFile(source('style.css'), 'utf8')],
    ['/main.js', 'text/javascript', outputFiles[0]!.text],
  ] as const;
  const secure = secureHeaders({
    contentSecurityPolicy: { defaultSrc: ["'self'"], imgSrc: ['data:'] },
    // It would bind every other service of this host name to HTTPS.
    strictTransportSecurity: false,
  });
  for (const [path, type, text] of files) {
    app.get(path, secure, (context) => context.body(text, 200, { 'Content-Type': `${type}; charset=utf-8` }));
  }
  // A damaged link leads anywhere outside the protocol's routes, and the page says what is wrong with it.
  app.get('/:address{(?!v1/).+}', secure, (context) => context.html(page, 404));
}
