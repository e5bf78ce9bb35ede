import { defineConfig } from 'tsup';

export default defineConfig({
  entry: ['src/index.ts'],
  format: ['esm', 'cjs'],
  tsconfig: 'src/tsconfig.json',
  platform: 'neutral',
  dts: true,
  clean: true,
});
