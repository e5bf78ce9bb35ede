import { expect, it } from 'vitest';
import { click, usePlayground } from './support/playground.js';

const open = usePlayground();
const sized = (width, height) => open('', { viewport: { width, height } });
const boxOf = (page, selector) => page.locator(selector).boundingBox();

/** Those of the selectors whose element is not wholly on the screen. */
function offScreen(page, ...selectors) {
  const isOff = (selector) => {
    const { top, left, bottom, right } = document.querySelector(selector).getBoundingClientRect();
    return top < 0 || left < 0 || bottom > innerHeight || right > innerWidth;
  };
  return page.evaluate(`${JSON.stringify(selectors)}.filter(${isOff})`);
}

async function playIntoLoop(page) {
  await click(page, 'miswired');
  for (const key of 'dd') await page.keyboard.press(key);
}

it('has room for the board and three rows of the graph at 1024x768', async () => {
  const page = await sized(1024, 768);
  await click(page, 'Show me a chain reaction');
  expect((await boxOf(page, 'trace-graph')).height).toBeGreaterThan(170);
  expect((await boxOf(page, '.board svg')).width).toBeGreaterThan(300);
  expect(await offScreen(page, 'main')).toEqual([]);
});

it.each([
  [390, 720],
  [720, 390],
])('shows a large board, and what an input led to, without scrolling at %ix%i', async (width, height) => {
  const page = await sized(width, height);
  await playIntoLoop(page);
  expect((await boxOf(page, '.board svg')).width).toBeGreaterThan(300);
  const always = ['.board', '.status', '.clock', '.goal', '.pad', '.board-legend'];
  expect(await offScreen(page, ...always, '.notice h2')).toEqual([]);
  await click(page, 'Explain gate c5');
  expect(await page.textContent('[role=status]')).toBe('gate c5 opens, because switch d2 turns on.');
  await page.locator('.timeline .legend').scrollIntoViewIfNeeded();
  expect(await offScreen(page, '.board', '.status')).toEqual([]);

  await page.getByText('Open a trace').click();
  await click(page, 'Try a sample');
  await page.click('#step-1');
  await page.locator('.deferred').scrollIntoViewIfNeeded();
  await page.click('#step-0');
  expect((await boxOf(page, '.why')).y).toBeGreaterThan((await boxOf(page, 'aside')).y);
  expect(await offScreen(page, 'trace-graph', '.legend', '.why')).toEqual([]);
});

/** Runs in the page: each piece of text that is under 12 px, or has less than 4.5:1 against what is behind it. */
function hardToRead() {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const luminance = (colours) => {
    for (const colour of colours) Object.assign(canvas, { fillStyle: colour }).fillRect(0, 0, 1, 1);
    const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) => linear(byte / 255));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const hasText = (element) => [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  return [...document.querySelectorAll('body *')].filter(hasText).flatMap((element) => {
    const styles = [];
    for (let at = element; at; at = at.parentElement) styles.unshift(getComputedStyle(at));
    const { color, fontSize } = styles.at(-1);
    const opacity = styles.reduce((product, style) => product * style.opacity, 1);
    const behind = styles.map((style) => style.backgroundColor);
    const [ground, ink] = [luminance(behind), luminance([...behind, `rgb(from ${color} r g b / ${opacity})`])];
    const contrast = Math.max(ground / ink, ink / ground);
    const isFine = opacity === 0 || (parseFloat(fontSize) >= 12 && contrast >= 4.5 && element instanceof HTMLElement);
    return isFine ? [] : `${element.textContent.trim()}: ${fontSize}, ${contrast.toFixed(1)}:1`;
  });
}

it('keeps all text at 12 px and 4.5:1 or more, in both themes, wide and narrow', async () => {
  const page = await open();
  for (const scene of [
    () => click(page, 'Show me a chain reaction'),
    () => page.keyboard.press('Escape'),
    () => click(page, 'Alone').then(() => playIntoLoop(page)),
    () => click(page, 'Two seats').then(() => page.keyboard.press('d')),
    () => page.getByText('Open a trace').click(),
    () => click(page, 'Try a sample').then(() => page.getByLabel('Find a job').fill('barrel 1')),
  ]) {
    await scene();
    for (const [width, colorScheme] of [
      [390, 'light'],
      [1360, 'light'],
      [1360, 'dark'],
    ]) {
      await page.setViewportSize({ width, height: 860 });
      await page.emulateMedia({ colorScheme });
      expect(await page.evaluate(hardToRead)).toEqual([]);
    }
  }
});

it('follows the system between light and dark until it is switched, and remembers that', async () => {
  const page = await open('', { colorScheme: 'dark' });
  const background = () => page.evaluate('getComputedStyle(document.documentElement).backgroundColor');
  const dark = await background();
  await page.emulateMedia({ colorScheme: 'light' });
  expect(await background()).not.toBe(dark);
  await click(page, 'Light or dark');
  expect(await background()).toBe(dark);
  await page.reload();
  expect(await background()).toBe(dark);
});
