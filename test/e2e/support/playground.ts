/** Builds the playground, serves the static files on loopback, and opens them in a real Chromium. */
import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { chromium, type BrowserContextOptions, type Page } from 'playwright-core';
import { preview } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

const NOT_INSTALLED = `Chromium was not found. Install it (on Debian: sudo apt-get install chromium),
or set CHROMIUM to the path of a Chromium or Chrome program.`;

export function findChromium(): string {
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)));
  const found = (process.env.CHROMIUM ? [process.env.CHROMIUM] : onPath).find((path) => existsSync(path));
  if (found === undefined) throw new Error(NOT_INSTALLED);
  return found;
}

export const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true };

interface Playground {
  /** Its test fails if the page logs an error, or asks for anything but its own files. */
  open: (hash?: string, options?: BrowserContextOptions) => Promise<Page>;
  address: () => string;
}

export function usePlayground(): Playground {
  let browser, server, outDir;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findChromium() });
    outDir = await mkdtemp(join(tmpdir(), 'quiesce-playground-'));
    // Under the test runner's NODE_ENV, Vite would bundle the libraries' development builds.
    await execa('npm', ['run', 'playground:build', '--', '--outDir', outDir], { env: { NODE_ENV: 'production' } });
    server = await preview({ configFile: false, build: { outDir }, preview: { host: '127.0.0.1', port: 0 } });
  });
  afterAll(async () => {
    await browser?.close();
    await server?.close();
    if (outDir) await rm(outDir, { recursive: true });
  });

  const address = () => server.resolvedUrls.local[0];
  const open = async (hash = '', options = {}) => {
    const url = address();
    const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, ...options });
    const problems: string[] = [];
    page.on('console', (message) => ['error', 'warning'].includes(message.type()) && problems.push(message.text()));
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('request', (request) => request.url().includes(url) || problems.push(`fetched ${request.url()}`));
    onTestFinished(async () => {
      await page.close();
      expect(problems).toEqual([]);
    });
    await page.goto(url + hash);
    return page;
  };
  return { open, address };
}

/** The text of every match, with its white space collapsed. */
export async function texts(page: Page, selector: string): Promise<string[]> {
  return (await page.locator(selector).allTextContents()).map((text) => text.replace(/\s+/g, ' ').trim());
}

export function click(page: Page, name: string): Promise<void> {
  return page.getByRole('button', { name, exact: true }).first().click();
}

/** The tab is drawn when the address has changed, which is after the click has ended. */
export async function goToTraceTab(page: Page): Promise<void> {
  await page.getByRole('link', { name: 'Open a trace' }).click();
  await page.waitForSelector('[href="#trace"][aria-current=page]');
}

/** Finds the matches and reads them at once. `evaluateAll` takes two steps, between which the page may remove them. */
export function measure<Result>(page: Page, selector: string, read: (all: HTMLElement[]) => Result): Promise<Result> {
  return page.evaluate(`(${read})([...document.querySelectorAll(${JSON.stringify(selector)})])`);
}

export function chooseFile(page: Page, name: string, content: string | Buffer): Promise<void> {
  return page.setInputFiles('[type=file]', { name, mimeType: 'application/json', buffer: Buffer.from(content) });
}

/** Waits for text that follows the reading of a file, or the bot's move. */
export function eventually(page: Page, selector: string) {
  return expect.poll(async () => (await texts(page, selector)).join('\n'), { timeout: 30_000, interval: 20 });
}

/** Whether a finger would reach it now: on the screen, and with nothing over it. */
export function isInView(page: Page, selector: string): Promise<boolean> {
  return page.locator(selector).evaluate((element) => {
    const { top, bottom, left, width } = element.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint(left + width / 2, y)));
  });
}

/** Runs in the page: each piece of text that is under 12 px, or has less than 4.5:1 against what is behind it. */
export function hardToRead() {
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
