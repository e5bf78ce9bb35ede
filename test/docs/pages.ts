import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { globSync } from 'tinyglobby';

export const pages = globSync(['*.md', 'docs/*.md', 'examples/*/*.md']);

/** Every token of a page, nested ones too, in order. */
export function tokensOf(page) {
  const tokens = [];
  marked.walkTokens(marked.lexer(readFileSync(page, 'utf8')), (token) => void tokens.push(token));
  return tokens;
}

/** The exports of the sample that opens with `// name`, for a test that does more with it than run it. */
export function importSample(page, name) {
  const folder = join(import.meta.dirname, '..', '.samples', page);
  const { text } = tokensOf(page).find((token) => token.type === 'code' && token.text.startsWith(`// ${name}`));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), text);
  return import(join(folder, name));
}
