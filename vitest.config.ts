import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { defineConfig, type Plugin } from 'vitest/config';

const entry = fileURLToPath(new URL('src/index.ts', import.meta.url));

/** Each test file loads the library anew, which as two hundred modules took a third of the time. */
const asOneModule: Plugin = {
  name: 'the library as one module',
  async load(id) {
    if (id !== entry) return undefined;
    const options = { bundle: true, format: 'esm', target: 'es2022', sourcemap: 'external', write: false } as const;
    const [map, code] = (await build({ ...options, entryPoints: [entry], outfile: `${entry}.js` })).outputFiles;
    return { code: code!.text, map: map!.text };
  },
};

export default defineConfig({
  plugins: [asOneModule],
  resolve: { alias: { quiesce: entry } },
  test: {
    setupFiles: ['test/seed.ts'],
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/e2e/**', 'test/package/**', '**/.samples/**'],
        },
      },
      {
        extends: true,
        test: {
          name: 'types',
          typecheck: { enabled: true, only: true, tsconfig: 'test/tsconfig.json', include: ['test/**/*.test-d.ts'] },
        },
      },
      { extends: true, test: { name: 'e2e', include: ['test/e2e/**/*.test.ts'], fileParallelism: false } },
      { extends: true, test: { name: 'package', include: ['test/package/*.test.ts'], testTimeout: 600_000 } },
    ],
  },
});
