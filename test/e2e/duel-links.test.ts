/** Starting a duel, sharing its links and leaving it. */
import { expect, it } from 'vitest';
import { alert, expectReadable, PHONE, play, status, stopTime, useDuel } from './support/duel.js';
import { click, eventually, texts } from './support/playground.js';

const site = useDuel();

const invitation = (page) => page.getByLabel('Send your friend').inputValue();
const follow = (page, name) => page.getByRole('link', { name }).click();

it('shows that a game is being dealt on a slow line, deals one, and can try again after a failure', async () => {
  const page = await site.open(site.url, { ...PHONE, prepare: stopTime });
  await expectReadable(page);
  await page.route('**/v1/sessions', (route) => route.fulfill({ status: 502 }), { times: 1 });
  await click(page, 'Play a friend');
  await alert(page).toBe('The game could not be started: the server answered 502. Try again.');

  const before = await site.countSessions();
  const held = [];
  await page.route('**/v1/sessions', (route) => void held.push(route));
  await click(page, 'Play a friend');
  await eventually(page, '[role=status]').toBe('Dealing…');
  await expectReadable(page);
  for (const button of await page.getByRole('button').all()) await button.click({ force: true });
  await expect.poll(() => held, { timeout: 60_000 }).not.toEqual([]);
  for (const route of held) await route.continue();
  await status(page).toContain('Your turn');
  expect([held.length, await site.countSessions()]).toEqual([1, before + 1]);
});

it('plays with site storage blocked, and copies the friend’s link at any time, in any browser of the creator’s', async () => {
  const prepare = (page) =>
    page.addInitScript(() => {
      function get() {
        throw new DOMException('Access is denied for this document.', 'SecurityError');
      }
      for (const name of ['localStorage', 'sessionStorage', 'indexedDB']) Object.defineProperty(window, name, { get });
    });
  const north = await site.open(site.url, { ...PHONE, prepare });
  await click(north, 'Play a friend');
  const link = await invitation(north);
  for (const viewport of [{ width: 640, height: 360 }, PHONE.viewport]) {
    await north.setViewportSize(viewport);
    await expectReadable(north);
  }
  const south = await site.open(link, { prepare });
  await play(north, 'pass');
  await play(south, 'pass');
  await status(north).toContain('South passed');
  expect([await invitation(north), await south.locator('.invite').count()]).toEqual([link, 0]);
  await expectReadable(north);

  const later = await site.open(north.url(), { permissions: ['clipboard-read'] });
  await click(later, 'Copy');
  expect(await texts(later, '.invite button')).toEqual(['Copied']);
  expect(await later.evaluate(() => navigator.clipboard.readText())).toBe(link);
});

it('opens a link with what a chat leaves after it', async () => {
  const page = await site.open();
  await click(page, 'Play a friend');
  const [south, north] = [await invitation(page), page.url()];
  for (const tail of ['.', ')', '/', '%20', '/).', '_', '%20see%20you']) {
    await status(await site.open(south + tail)).toContain('North is to move');
  }
  expect(await invitation(await site.open(`${north}.`))).toBe(south);
  await alert(await site.open(`${south}x.`)).toContain('That link is not whole');
});

it('says in words why no game was started', async () => {
  const page = await site.open();
  await page.route('**/v1/sessions', (route) => route.fulfill({ body: '<h1>Sign in</h1>' }), { times: 1 });
  await click(page, 'Play a friend');
  await alert(page).toContain('something other than the server answered');
  await site.kill();
  await click(page, 'Play a friend');
  await alert(page).toBe('The game could not be started: the server is down, or you are offline. Try again.');
});

it('names what is wrong with a link, and mends it where it can', async () => {
  const { links } = await site.deal();
  const mendable = [
    [links.north.replace('#', ''), 'That link has lost its #.'],
    [links.north.replace('#', '%23'), 'That link has lost its #.'],
    [links.north.replace('/north/', '/south/'), 'That link says south, but it opens north’s seat.'],
  ];
  for (const [link, fault] of mendable) {
    const page = await site.open(link, PHONE);
    await alert(page).toBe(`${fault} Open the mended link`);
    expect(await page.locator('.board').count()).toBe(0);
    await expectReadable(page);
    await follow(page, 'Open the mended link');
    await status(page).toContain('Your turn');
    expect(page.url()).toBe(links.north);
  }
  const otherGame = (await site.deal()).links.north;
  const lost = [
    [links.north.slice(0, -1), 'That link is not whole'],
    [links.north.replace('#', '').slice(0, -50), 'There is no page at that address'],
    [links.north.slice(0, -43) + 'x'.repeat(43), 'This link opens no game'],
    [links.north.slice(0, -43) + otherGame.slice(-43), 'This link opens no game'],
  ];
  for (const [link, fault] of lost) await alert(await site.open(link)).toContain(fault);
  expect(await (await fetch(`${site.url}/v1/nothing`)).json()).toMatchObject({ code: 'not_found' });
});

it('asks once before any way out of a running game, and not once it is over', async () => {
  const page = await site.open();
  const asked = [];
  let answer = 'dismiss';
  page.on('dialog', async (dialog) => {
    await dialog[answer]();
    asked.push(dialog.type());
  });
  await click(page, 'Play a friend');
  await play(page, 'pass');
  const link = page.url();
  const waysOut = [
    [() => follow(page, 'New game'), 'confirm'],
    [() => page.evaluate(() => history.back()), 'confirm'],
    [() => page.evaluate(() => void setTimeout(() => location.assign('/elsewhere'))), 'beforeunload'],
  ];
  for (const [leave, question] of waysOut) {
    await leave();
    await expect.poll(() => asked.splice(0), { timeout: 60_000 }).toEqual([question]);
    expect(await page.evaluate(() => location.href)).toBe(link);
    await status(page).toContain('You passed');
  }

  answer = 'accept';
  await follow(page, 'New game');
  await page.locator('.lobby').waitFor();
  await page.goto(link);
  await click(page, 'Resign');
  await status(page).toContain('You resigned');
  await follow(page, 'New game');
  await page.locator('.lobby').waitFor();
  // One for leaving, and one for resigning.
  expect(asked).toEqual(['confirm', 'confirm']);
});
