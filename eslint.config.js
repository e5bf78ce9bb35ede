import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript';
import ts from 'typescript-eslint';

const core = ['base', 'settlement', 'arrival', 'protocol', 'mechanics'];
const session = [...core, 'session'];

/** What each folder of `src/` may import, beside itself. */
const below = {
  base: [],
  settlement: ['base'],
  arrival: ['base'],
  protocol: ['base', 'mechanics/random'],
  mechanics: ['base'],
  session: core,
  'tools/trace': session,
  'tools/direct': session,
  'tools/bots': [...session, 'tools/direct'],
  'tools/solve': [...session, 'tools/direct'],
  'tools/check': [...session, 'tools/direct'],
  'hosting/stores': session,
  'hosting/client': session,
  'hosting/host': [...session, 'hosting/stores'],
  'hosting/http': [...session, 'hosting/host', 'hosting/client'],
  'hosting/socket': [...session, 'hosting/host', 'hosting/client', 'hosting/http'],
  agents: [...session, 'tools/direct', 'tools/bots', 'hosting/client'],
};

const IMPORTS = 'ImportDeclaration, ExportAllDeclaration, ExportNamedDeclaration[source], ImportExpression';

const importsGoDown = {
  create(context) {
    const inSource = (file) => relative(join(import.meta.dirname, 'src'), file).replaceAll(sep, '/');
    const folder = Object.keys(below).find((name) => inSource(context.filename).startsWith(`${name}/`));
    const allowed = folder === undefined ? [] : [folder, ...below[folder]];
    return {
      [IMPORTS]({ source }) {
        const target = source.value.startsWith('.') ? inSource(join(dirname(context.filename), source.value)) : '';
        if (allowed.some((name) => target.startsWith(`${name}/`))) return;
        const message = folder
          ? `src/${folder} imports only from: ${allowed.join(', ')}.`
          : 'Give this folder a layer.';
        context.report({ node: source, message });
      },
    };
  },
};

const resolveImport = (file, name) => join(dirname(file), name.replace(/\.js$/, '.ts'));

/** The files by which `start` imports `goal`, if it does. */
function findRoute(start, goal, importsOf) {
  const routes = new Map([[start, [start]]]);
  for (const [file, route] of routes) {
    if (file === goal) return route;
    for (const next of importsOf(file)) if (!routes.has(next)) routes.set(next, [...route, next]);
  }
}

// Not the import plugins' no-cycle, which lets a circle pass if one of its imports is of types.
const noCircles = {
  create(context) {
    const known = new Map();
    const importsOf = (file) => {
      if (!known.has(file)) {
        const { importedFiles } = typescript.preProcessFile(existsSync(file) ? readFileSync(file, 'utf8') : '');
        known.set(
          file,
          importedFiles.map(({ fileName }) => resolveImport(file, fileName)),
        );
      }
      return known.get(file);
    };
    return {
      [IMPORTS]({ source }) {
        const route = findRoute(resolveImport(context.filename, source.value), context.filename, importsOf);
        const names = route?.map((file) => relative(dirname(context.filename), file));
        if (names) context.report({ node: source, message: `This import goes round: ${names.join(' > ')}.` });
      },
    };
  },
};

const layers = {
  files: ['src/*/**'],
  plugins: { layers: { rules: { 'imports-go-down': importsGoDown, 'no-circles': noCircles } } },
  rules: { 'layers/imports-go-down': 'error', 'layers/no-circles': 'error' },
};

const deterministic = 'Rules must give the same result on every machine, every time.';

const APPROXIMATED = '/^(a?(sin|cos|tan)h?|atan2|cbrt|exp|expm1|hypot|log|log1p|log2|log10|pow)$/';
const approximated = [
  `MemberExpression[object.name='Math'][property.name=${APPROXIMATED}]`,
  `VariableDeclarator[init.name='Math'] Property[key.name=${APPROXIMATED}]`,
  '[operator="**"]',
  '[operator="**="]',
].map((selector) => ({ selector, message: 'Engines differ in the last bit of this. Use portableMath, or a literal.' }));

/** It stands in for other machines, and so handles all that the rest may not. */
const detector = 'src/tools/check/machines/**';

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
  // The kernel's enums are named numbers, which a bundler writes in place.
  { files: ['src/settlement/**'], rules: { '@typescript-eslint/no-unsafe-enum-comparison': 'off' } },
  {
    files: ['src/**', 'examples/{vault,duel}/**'],
    ignores: [detector],
    rules: { 'no-restricted-syntax': ['error', ...approximated] },
  },
  {
    files: ['examples/**/*.ts'],
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ group: ['**/src/**'], message: 'Import from "quiesce".' }] }],
    },
  },
  {
    files: ['src/**', 'examples/{vault,duel}/**'],
    ignores: [detector, 'src/agents/**', 'src/tools/bots/**', 'src/hosting/**', 'examples/vault/play.ts'],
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
