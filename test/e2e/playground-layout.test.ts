import { expect, it } from 'vitest';
import {
  click,
  goToTraceTab,
  hardToRead,
  isInView,
  measure,
  PHONE,
  texts,
  usePlayground,
} from './support/playground.js';

const { open } = usePlayground();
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

async function press(page, keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function playIntoLoop(page) {
  await click(page, 'miswired');
  await press(page, 'dd');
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

  await goToTraceTab(page);
  await click(page, 'Try a sample');
  await page.click('#step-1');
  await page.locator('.deferred').scrollIntoViewIfNeeded();
  await page.click('#step-0');
  expect((await boxOf(page, '.why')).y).toBeGreaterThan((await boxOf(page, 'aside')).y);
  expect(await offScreen(page, 'trace-graph', '.legend', '.why')).toEqual([]);
});

it.each([
  [320, 640],
  [390, 720],
  [720, 390],
])('makes every control 40 px each way, and nothing wider than the screen, at %ix%i', async (width, height) => {
  const page = await open('', { ...PHONE, viewport: { width, height } });
  // The cells of the board are left out: they are as large as the board allows.
  const controls = 'a, button, .button, input:not(.unseen), .job';
  const tooSmall = (all) =>
    all.filter((each) => Math.min(each.offsetWidth, each.offsetHeight) < 40).map((each) => each.outerHTML);
  for (const scene of [
    () => playIntoLoop(page),
    () => click(page, 'powder').then(() => press(page, 'ddddee')),
    () => click(page, 'chain').then(() => click(page, 'Two seats').then(() => press(page, 'w'))),
    () => click(page, 'Show me a chain reaction'),
    () => goToTraceTab(page),
    () => click(page, 'Try a sample'),
    () => page.getByLabel('Find a job').fill('damage'),
  ]) {
    await scene();
    expect(await measure(page, controls, tooSmall)).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
  }
});

it.each([
  [390, 720],
  [720, 390],
  [1360, 600],
])('brings the answer into view when a job is chosen in the panel, at %ix%i', async (width, height) => {
  const page = await sized(width, height);
  async function choose(selector, answer) {
    // With no focus on the button, as in Safari.
    await page.locator(selector).last().scrollIntoViewIfNeeded();
    await page.locator(selector).last().dispatchEvent('click');
    expect([await texts(page, '.why h2'), await isInView(page, '.why h2')]).toEqual([[answer], true]);
  }
  await click(page, 'Show me a chain reaction');
  await choose('.story .line', 'Why burn:thief2 ran');
  await choose('.deferred .line', 'Why fuse:barrel1 did not run');
  await goToTraceTab(page);
  await click(page, 'Try a sample');
  await choose('.audit .steps button', 'Why damage:guard ran');
  await page.locator('.deferred .line').last().click();
  expect(await isInView(page, '.why h2')).toBe(true);
});

it('keeps all text at 12 px and 4.5:1 or more, in both themes, wide and narrow', async () => {
  const page = await open();
  for (const scene of [
    () => click(page, 'Show me a chain reaction'),
    () => page.keyboard.press('Escape'),
    () => click(page, 'Alone').then(() => playIntoLoop(page)),
    () => click(page, 'Two seats').then(() => page.keyboard.press('d')),
    () => goToTraceTab(page),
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
