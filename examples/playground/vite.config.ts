import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

export default defineConfig({
  // Relative links, so that the built files work under any path.
  base: './',
  resolve: { alias: { quiesce: fileURLToPath(new URL('../../src/index.ts', import.meta.url)) } },
});
