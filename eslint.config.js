import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import ts from 'typescript-eslint';

/** The folders of `src/`, lowest first. A folder imports from lower rows, and from its neighbours in `sideways`. */
const rows = [
  ['settlement', 'arrival', 'schedule', 'random'],
  ['trace', 'game', 'protocol', 'json'],
  ['session'],
  ['bots', 'check', 'host', 'stores', 'client'],
];
const sideways = { protocol: ['json', 'game'], host: ['stores'], check: ['bots'] };

const layers = rows.flatMap((row, height) =>
  row.map((folder) => {
    const allowed = [...rows.slice(0, height).flat(), ...(sideways[folder] ?? [])];
    const regex = `^(?!${['\\./', ...allowed.map((other) => `\\.\\./${other}/`)].join('|')})`;
    const message = `src/${folder} imports only from: ${[folder, ...allowed].join(', ')}.`;
    return {
      files: [`src/${folder}/**`],
      rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] },
    };
  }),
);

const deterministic = 'Rules must give the same result on every machine, every time.';

export default defineConfig(
  globalIgnores(['**/dist', '**/.samples', 'bench/.build']),
  js.configs.recommended,
  ts.configs.recommended,
  {
    files: ['{src,examples,bench}/**/*.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      eqeqeq: 'error',
    },
  },
  layers,
  {
    files: ['examples/**/*.ts'],
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ group: ['**/src/**'], message: 'Import from "quiesce".' }] }],
    },
  },
  {
    files: ['src/**', 'examples/{vault,duel}/**'],
    ignores: ['src/{bots,host,client}/**', 'examples/vault/play.ts'],
    rules: {
      'no-restricted-globals': [
        'error',
        ...['Date', 'Intl', 'performance'].map((name) => ({ name, message: deterministic })),
      ],
      'no-restricted-properties': [
        'error',
        { object: 'Math', property: 'random', message: deterministic },
        ...['localeCompare', 'toLocaleString'].map((property) => ({ property, message: deterministic })),
      ],
    },
  },
);
