/** The duel's table makes no move that the player did not make, and says how the game ended. */
import { describe, expect, it } from 'vitest';
import {
  alert,
  expectReadable,
  findGame,
  handCard,
  lane,
  moves,
  PHONE,
  play,
  status,
  stopTime,
  useDuel,
} from './support/duel.js';
import { measure, texts } from './support/playground.js';

const site = useDuel();

/** North's last move kills a witch, whose curse asks north, and the lane that was played is among the answers. */
const cursed = findGame(({ board: { question } }, intents) => {
  const { participantId, command } = intents.at(-1);
  return participantId === 'north' && question?.seat === 'north' && question.lanes.includes(command.lane);
});
const killing = cursed.intents.at(-1).command;
const dealBeforeCurse = () => site.deal({ seed: cursed.seed, intents: cursed.intents.slice(0, -1) });
const QUESTION = 'Choose a creature of yours';

/** A press lands where it is aimed, enabled or not. */
async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** The page says "Sending…" within the press that makes a move, until the view that follows it. */
async function expectStillAsked(page, game) {
  expect((await texts(page, '.status'))[0]).toContain(QUESTION);
  expect((await game.read()).revision).toBe(cursed.intents.length);
}

describe('one press is one action', () => {
  it('takes a second tap, soon after a move or the question that it raised, for no answer', async () => {
    const game = await dealBeforeCurse();
    const page = await site.open(game.links.north, { ...PHONE, prepare: stopTime });
    await status(page).toContain('Your turn');
    await page.clock.runFor(500);
    await handCard(page, killing.card).tap();
    const place = await middleOf(lane(page, killing.lane));
    // On a slow line, the question comes long after the move.
    const thaw = site.freeze();
    await page.touchscreen.tap(...place);
    await page.clock.runFor(2000);
    thaw();
    await status(page).toContain(QUESTION);
    for (const milliseconds of [0, 120, 180]) {
      await page.clock.runFor(milliseconds);
      await lane(page, killing.lane).dispatchEvent('click');
      await expectStillAsked(page, game);
    }
    await page.clock.runFor(200);
    await lane(page, killing.lane).dispatchEvent('click');
    await expect.poll(() => moves(page), { timeout: 60_000 }).toContain('You bore the witch’s curse.');
  });

  it('passes once for two taps, however quick the foe', async () => {
    const game = await site.deal();
    const page = await site.open(game.links.north, { prepare: stopTime });
    await play(page, 'pass');
    await status(page).toContain('South is to move');
    await game.play({ participantId: 'south', command: 'pass' });
    await status(page).toContain('South passed. Your turn');
    await page.clock.runFor(300);
    await page.locator('.pass').dispatchEvent('click');
    expect([await texts(page, '.status strong'), (await game.read()).revision]).toEqual([
      ['Your turn: pick a card, or pass.'],
      2,
    ]);
  });

  it('ignores the second half of a double click, however slow', async () => {
    const game = await dealBeforeCurse();
    const page = await site.open(game.links.north);
    await handCard(page, killing.card).dblclick();
    await lane(page, killing.lane).click();
    await status(page).toContain(QUESTION);
    await lane(page, killing.lane).click({ trial: true });
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await expectStillAsked(page, game);
  });

  it('scrolls for Space after a move by mouse, also one that follows the keyboard', async () => {
    const game = await site.deal();
    const page = await site.open(game.links.north, { viewport: { width: 400, height: 600 } });
    await handCard(page, 'card').click({ trial: true });
    await page.locator('.pass').focus();
    await play(page, (await game.read()).extensions.session.legalCommands[0]);
    await status(page).toContain('South is to move');
    await game.play({ participantId: 'south', command: 'pass' });
    await handCard(page, 'card').click({ trial: true });
    for (const key of ['Space', 'Space']) await page.keyboard.press(key);
    expect(await texts(page, '.status strong')).toEqual(['Your turn: pick a card, or pass.']);
    await page.waitForFunction(() => scrollY > 0);
    expect((await game.read()).revision).toBe(2);
  });

  it('picks a card for an Enter that is held, and then plays it without answering the witch', async () => {
    const game = await dealBeforeCurse();
    const page = await site.open(game.links.north);
    await handCard(page, killing.card).click({ trial: true });
    await handCard(page, killing.card).focus();
    for (let repeats = 0; repeats < 4; repeats++) await page.keyboard.down('Enter');
    await page.keyboard.up('Enter');
    expect(await texts(page, '.status strong')).toEqual([`Choose a lane for the ${killing.card}.`]);

    await lane(page, killing.lane).focus();
    await page.keyboard.down('Enter');
    await status(page).toContain(QUESTION);
    await page.locator('.lanes [aria-disabled=false]:focus').waitFor();
    await page.keyboard.down('Enter');
    await expectStillAsked(page, game);
  });
});

it('lets a tab with a picked card answer a question that another tab raised', async () => {
  const game = await dealBeforeCurse();
  const [first, second] = [await site.open(game.links.north), await site.open(game.links.north)];
  await handCard(first, killing.card).click();
  await play(second, killing);
  await lane(second, killing.lane).click({ trial: true });
  await play(first, { target: killing.lane });
  for (const page of [first, second]) {
    await expect.poll(() => moves(page), { timeout: 60_000 }).toContain('You bore the witch’s curse.');
    await alert(page).toBe('');
  }
  expect(await first.locator('[aria-pressed=true]').count()).toBe(0);
});

it.each([
  [3, 0, 'South is out of life. You win, 3 life to 0.', 'You are out of life. North wins, 3 life to 0.'],
  [-1, 2, 'You are out of life. South wins, 2 life to −1.', 'North is out of life. You win, 2 life to −1.'],
  [0, -1, 'You are both out of life. You win, 0 life to −1.', 'You are both out of life. North wins, 0 life to −1.'],
  [5, 3, 'The deck is empty. You win, 5 life to 3.', 'The deck is empty. North wins, 5 life to 3.'],
  [4, 4, 'The deck is empty. A draw, at 4 life each.', 'The deck is empty. A draw, at 4 life each.'],
])('tells both seats how a game ended at %i life to %i', async (northLife, southLife, ...endings) => {
  const ended = findGame(
    ({ board: { sides, question }, deck }) =>
      !question &&
      sides.north.life === northLife &&
      sides.south.life === southLife &&
      (deck.length === 0) === Math.min(northLife, southLife) > 0,
  );
  const { links } = await site.deal(ended);
  const pages = [await site.open(links.north, PHONE), await site.open(links.south)];
  for (const [index, page] of pages.entries()) await status(page).toContain(endings[index]);
  await expectReadable(...pages);
});

it('fits wounded creatures with the longest names and texts, and the hand, on every screen', async () => {
  const isHurt = ({ events, sides }, card) =>
    events.some((event) => event.kind === 'damage' && sides[event.seat].lanes[event.lane]?.card === card);
  const crowded = findGame(
    ({ board, hands }) =>
      board.question &&
      isHurt(board, 'archer') &&
      ['witch', 'bomb'].every((card) => hands[board.question.seat].includes(card)),
  );
  const { links } = await site.deal(crowded);
  const page = await site.open(links[crowded.table.board.question.seat], PHONE);
  await status(page).toContain(QUESTION);
  expect(await page.locator('.archer .loss').count()).toBeGreaterThan(0);
  await expectReadable(page);
  const tall = [360, 559, 560, 895, 896].map((width) => [width, 800]);
  // A phone on its side, 1280 by 720 at 200%, a laptop, and each side of where the layout changes.
  const low = [
    [667, 375],
    [568, 320],
    [640, 360],
    [1366, 650],
    [560, 567],
    [560, 568],
    [896, 783],
    [896, 784],
  ];
  for (const [width, height] of [...tall, ...low]) {
    await page.setViewportSize({ width, height });
    await expectReadable(page);
  }
});

it('outlines the cards, the choices and the running clock in forced colours', async () => {
  const game = await site.deal({
    intents: ['north', 'south'].map((participantId) => ({ participantId, command: 'pass' })),
  });
  const page = await site.open(game.links.north, { forcedColors: 'active' });
  await status(page).toContain('Your turn');
  const readLines = (all) =>
    all.map((each) => {
      const { borderTopStyle, outlineStyle } = getComputedStyle(each);
      return { borderTopStyle, outlineStyle };
    });
  const count = async (selector, line) =>
    (await measure(page, selector, readLines)).filter((lines) => lines[line] !== 'none').length;
  expect([await count('.card', 'borderTopStyle'), await count('.clock', 'borderTopStyle')]).toEqual([9, 1]);
  await handCard(page, 'card').click();
  expect([await count('.hand .card', 'outlineStyle'), await count('.lanes .card', 'outlineStyle')]).toEqual([1, 3]);
});
