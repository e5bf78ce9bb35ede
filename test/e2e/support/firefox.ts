/** The system's Firefox, over WebDriver BiDi. Playwright drives only a build of its own. */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import puppeteer, { type Page, type Viewport } from 'puppeteer-core';
import { expect, onTestFinished } from 'vitest';

const NOT_INSTALLED = `Firefox was not found. Install it (on Debian: sudo apt-get install firefox-esr),
or set FIREFOX to the path of a Firefox program.`;

function findFirefox(): string {
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['firefox-esr', 'firefox'].map((name) => join(folder, name)));
  const found = (process.env.FIREFOX ? [process.env.FIREFOX] : onPath).find((path) => existsSync(path));
  if (found === undefined) throw new Error(NOT_INSTALLED);
  return found;
}

/** Opens `url`, on 127.0.0.1, in a Firefox that lasts for this test. The test fails if the page throws. */
export async function openInFirefox(url: string, viewport: Viewport = { width: 1280, height: 800 }): Promise<Page> {
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: findFirefox(),
    defaultViewport: viewport,
    timeout: 120_000,
    // Firefox would otherwise call on its maker's services as it starts.
    extraPrefsFirefox: { 'network.dns.disabled': true, 'network.proxy.type': 0 },
  });
  const problems: unknown[] = [];
  onTestFinished(async () => {
    await browser.close();
    expect(problems).toEqual([]);
  });
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  // It reports a socket that failed as if the page had thrown.
  page.on('pageerror', (error) => /establish a connection/.test(String(error)) || problems.push(error));
  await page.goto(url);
  return page;
}
