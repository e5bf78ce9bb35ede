import { readFileSync } from 'node:fs';
import { marked } from 'marked';
import { globSync } from 'tinyglobby';

export const pages = globSync(['*.md', 'docs/*.md', 'examples/*/*.md']);

/** Every token of a page, nested ones too, in order. */
export function tokensOf(page) {
  const tokens = [];
  marked.walkTokens(marked.lexer(readFileSync(page, 'utf8')), (token) => void tokens.push(token));
  return tokens;
}
