/** The bot keeps nothing: the host says when a game has changed, even if that was before a restart. */
import { setTimeout } from 'node:timers/promises';
import { createRandom, type Host, isRefusal, type SessionSummary, TurnClient } from 'quiesce';
import { duelBot } from '../../duel/bot.js';
import { duel, type Move, type View } from '../../duel/game.js';

/** The same rules. A session stores its game's id, and this one says that the bot plays south. */
export const botDuel = { ...duel, id: 'duel-bot' };

const bot = duelBot(500);
const participantId = 'south';
/** Lets the player see what their own move did. */
const PAUSE_MS = 700;
const TOO_LATE: unknown[] = ['stale_turn', 'conflicting_intent', 'game_over'];

/** An `onChange`. The summary may be old, so only a fresh view decides; if this throws, the host calls it again. */
export async function moveBot({ sessionId, game, awaiting }: SessionSummary, host: Host): Promise<void> {
  if (game !== botDuel.id || !awaiting.includes(participantId)) return;
  const client = new TurnClient(host.seat<View, Move>(sessionId, participantId));
  const view = await client.read();
  const { legalCommands } = view.extensions.session;
  if (!legalCommands) return;
  await setTimeout(PAUSE_MS);
  const random = createRandom(crypto.randomUUID());
  try {
    await client.submit(bot({ observation: view.turn, legalCommands, participantId, random }), view);
  } catch (error) {
    // Nothing is amiss if the player resigned first, or another call was quicker.
    if (!isRefusal(error) || !TOO_LATE.includes(error.code)) throw error;
  }
}
