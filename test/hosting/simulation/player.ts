import { randomFloat, randomInt, randomPick } from 'quiesce';
import { CLASH, JAM } from './auction.js';

/** What an honest player can be told. Any other refusal fails the test. */
const REFUSALS = [
  'stale_turn',
  'game_over',
  'not_your_turn',
  'conflicting_intent',
  'illegal_command',
  'resolution_failed',
];

function tolerate(error, isLoss) {
  if (!isLoss(error) && !REFUSALS.includes(error.code)) throw error;
}

/** Submits or drafts, and writes down in `sent` what the player is told. */
async function click(client, command, view, sent, isLoss) {
  try {
    const reply = await client[sent.draft ? 'draft' : 'submit'](command, view);
    sent.fate = 'acknowledged';
    return reply;
  } catch (error) {
    tolerate(error, isLoss);
    if (!isLoss(error)) sent.fate ??= error.code;
  }
}

/**
 * Plays a seat to the end as a person would: with double clicks, a screen that refreshes itself, drafts, illegal bids,
 * and bids that jam the game. `think` and `awaitDeadline` wait; `onJam` calls the operator; `isLoss` knows the faults that the test injects.
 */
export async function play(client, { seat, ledger, random, think, awaitDeadline, onJam, isLoss }) {
  const screen = [];
  const device = ledger.screens.push({ seat, views: screen });
  const show = (view) => (view && screen.push(view), view);
  const chance = (odds) => randomFloat(random) < odds;
  const shrug = (error) => tolerate(error, isLoss);

  function choose(view, more) {
    const secret = `secret-${ledger.bids.size}`;
    const bid = chance(0.2) ? randomPick(random, [JAM, CLASH, CLASH]) : randomInt(random, -1, 9);
    const sent = { seat, revision: view.revision, bid, ...more };
    ledger.bids.set(secret, sent);
    return { sent, send: () => click(client, { bid, secret }, view, sent, isLoss).then(show) };
  }

  const refreshes = [];
  let drafts = 0;
  for (;;) {
    const view = await client.nextTurn().then(show, shrug);
    if (view === undefined) continue;
    if (view.extensions.session.over) return void (await Promise.all(refreshes));
    if (chance(0.3)) refreshes.push(client.read().then(show, shrug));
    if (chance(0.25)) {
      const changeMind = () => choose(view, { draft: { device, n: drafts++ } }).send();
      await Promise.all(Array.from({ length: randomInt(random, 1, 3) }, changeMind));
      if (chance(0.6) && (await awaitDeadline(view))) continue;
    }
    await think(view);

    const { sent, send } = choose(view);
    await Promise.all([send(), chance(0.2) && send()]);
    if (sent.fate === 'resolution_failed' && chance(0.5)) await onJam(sent.revision).catch(shrug);
  }
}

/** Watches a seat from the first revision to the end, and now and then interrupts. It may share the player's client. */
export async function watch(client, { seat, ledger, random, isLoss }) {
  const views = [];
  ledger.watches.push({ seat, views });
  for await (const view of client.watch({ from: 0 })) {
    views.push(view);
    const { legalInterrupts: offered, awaiting } = view.extensions.session;
    // A fold by the last seat that is awaited completes the batch, which chance alone seldom brings about.
    const isLast = offered?.includes('fold') && awaiting.join() === seat;
    if (offered === undefined || randomFloat(random) > (isLast ? 0.5 : 0.08)) continue;
    const sent = { seat, revision: view.revision, command: isLast ? 'fold' : randomPick(random, offered) };
    ledger.interrupts.push(sent);
    await click(client, sent.command, view, sent, isLoss);
  }
}
