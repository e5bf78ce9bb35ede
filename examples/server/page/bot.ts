/** The bot is one more client. It keeps nothing, and any request for its game seats it again, so it outlives a restart. */
import { setTimeout } from 'node:timers/promises';
import type { Hono } from 'hono';
import QuickLRU from 'quick-lru';
import { createRandom, type Host, IntentCollectionError, isRefusal, TurnClient } from 'quiesce';
import { duelBot } from '../../duel/bot.js';
import { duel, type Move, type View } from '../../duel/game.js';

/** The same rules. A session stores its game's id, and this one says that the bot plays south. */
export const botDuel = { ...duel, id: 'duel-bot' };

const bot = duelBot(500);
/** Lets the player see what their own move did. */
const PAUSE_MS = 700;
/** The bot then leaves, so that an abandoned game holds no waiting read. */
const PATIENCE_MS = 10 * 60_000;

async function playSouth(host: Host, sessionId: string): Promise<void> {
  const participantId = 'south';
  const client = new TurnClient(host.seat<View, Move>(sessionId, participantId));
  if ((await client.read()).extensions.session.game !== botDuel.id) return;
  const random = createRandom(crypto.randomUUID());
  for (;;) {
    const view = await client.nextTurn({ signal: AbortSignal.timeout(PATIENCE_MS) });
    const { over, legalCommands } = view.extensions.session;
    if (over) return;
    await setTimeout(PAUSE_MS);
    await client.submit(bot({ observation: view.turn, legalCommands, participantId, random }), view);
  }
}

export function serveBot(app: Hono, host: Host): void {
  /** Sessions that have their bot, or need none. */
  const attended = new QuickLRU<string, true>({ maxSize: 50_000 });

  async function attend(sessionId: string): Promise<void> {
    attended.set(sessionId, true);
    try {
      await playSouth(host, sessionId);
    } catch (error) {
      // Another game, which has no south.
      if (error instanceof IntentCollectionError && error.code === 'unknown_participant') return;
      attended.delete(sessionId);
      // Nothing is amiss if the player resigned first, or another process's bot was quicker.
      if (!isRefusal(error) && !(error instanceof DOMException && error.name === 'TimeoutError')) console.error(error);
    }
  }

  app.use('/v1/sessions/:id/:route', (context, next) => {
    const sessionId = context.req.param('id');
    if (!attended.has(sessionId)) void attend(sessionId);
    return next();
  });
}
