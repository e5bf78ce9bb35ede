import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { pages, tokensOf } from './pages.js';

const anchorsOf = (page) =>
  tokensOf(page)
    .filter(({ type }) => type === 'heading')
    .map(({ text }) =>
      text
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );

it.each(pages)('%s links only to files and headings that exist', (page) => {
  const links = tokensOf(page).flatMap(({ href }) => (href === undefined || /^https?:/.test(href) ? [] : [href]));
  const broken = links.filter((href) => {
    const [path, anchor] = href.split('#');
    const file = path === '' ? page : join(dirname(page), path);
    return !existsSync(file) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
  });
  expect(broken).toEqual([]);
});
