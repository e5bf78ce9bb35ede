/** Each function returns one that plays the next whole turn of a skirmish, and gives the last seat's fighter. */
import {
  type CommandSubmission,
  createHost,
  createSubmission,
  GameRegistry,
  makeTurnId,
  memoryStore,
  type SessionStore,
  startSession,
  submitToSession,
} from 'quiesce';
import { type Fighter, type Order, orderFor, type Setup, skirmish } from './skirmish.js';

export function submissionFor(revision: number, seats: readonly string[], seat: number): CommandSubmission<Order> {
  const cursor = { sessionId: 's', turnId: makeTurnId('s', revision), revision };
  return createSubmission(cursor, seats[seat]!, `move-${revision}`, orderFor(revision, seat));
}

export function throughSession(config: Setup, game: typeof skirmish = skirmish): () => Fighter | undefined {
  let session = startSession(game, { sessionId: 's', config, seed: 1 });
  return () => {
    const { revision, seats } = session;
    let you;
    for (let seat = 0; seat < seats.length; seat++) {
      const outcome = submitToSession(game, session, submissionFor(revision, seats, seat));
      session = outcome.session;
      you = outcome.result.turn.you;
    }
    return you;
  };
}

export async function throughHost(
  config: Setup,
  store: SessionStore = memoryStore(),
): Promise<() => Promise<Fighter | undefined>> {
  const registry = new GameRegistry();
  registry.register(skirmish);
  const host = createHost({ registry, store });
  const { seats } = await host.create({
    game: skirmish.id,
    version: skirmish.version,
    sessionId: 's',
    config,
    seed: 1,
  });
  const handles = seats.map((seat) => host.seat<{ you: Fighter }, Order>('s', seat));
  let revision = 0;
  return async () => {
    let you;
    for (let seat = 0; seat < seats.length; seat++) {
      you = (await handles[seat]!.submit(submissionFor(revision, seats, seat))).turn.you;
    }
    revision++;
    return you;
  };
}
