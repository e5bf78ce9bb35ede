import { randomFloat, randomInt } from 'quiesce';
import { JAM } from './auction.js';

/** What an honest player can be told. Any other refusal fails the test. */
const REFUSALS = [
  'stale_turn',
  'game_over',
  'not_your_turn',
  'conflicting_intent',
  'illegal_command',
  'resolution_failed',
];

/**
 * Plays a seat to the end as a person would: with double clicks, a screen that refreshes itself, illegal bids, and
 * bids that jam the game. `think` waits; `onJam` calls the operator; `isLoss` knows the faults that the test injects.
 */
export async function play(client, { seat, ledger, random, think, onJam, isLoss }) {
  const screen = [];
  ledger.screens.push(screen);
  const show = (view) => (screen.push(view), view);
  const chance = (odds) => randomFloat(random) < odds;
  const tolerate = (error) => {
    if (!isLoss(error) && !REFUSALS.includes(error.code)) throw error;
  };

  async function click(command, view, bid) {
    try {
      await client.submit(command, view).then(show);
      bid.fate = 'acknowledged';
    } catch (error) {
      tolerate(error);
      if (!isLoss(error)) bid.fate ??= error.code;
      if (error.code === 'resolution_failed') await onJam(bid.revision).catch(tolerate);
    }
  }

  const refreshes = [];
  for (;;) {
    const view = await client.nextTurn().then(show, tolerate);
    if (view === undefined) continue;
    if (view.extensions.session.over) return void (await Promise.all(refreshes));
    if (chance(0.3)) refreshes.push(client.read().then(show, tolerate));
    await think(view);

    const secret = `secret-${ledger.bids.size}`;
    const bid = { seat, revision: view.revision };
    ledger.bids.set(secret, bid);
    const command = { bid: chance(0.05) ? JAM : randomInt(random, -1, 9), secret };
    await Promise.all([click(command, view, bid), chance(0.2) && click(command, view, bid)]);
  }
}
