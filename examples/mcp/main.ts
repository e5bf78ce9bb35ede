/** Standard output carries the protocol, so nothing else may be printed there. */
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { createHost, GameRegistry, httpTransport, playSeat, type Transport } from 'quiesce';
import { duelBot } from '../duel/bot.js';
import { duel, type Move, type View } from '../duel/game.js';
import { createDuelServer } from './server.js';

/** Without the clock, since a person may have to approve each of the assistant's calls. */
async function againstTheBot(): Promise<Transport<View, Move>> {
  const registry = new GameRegistry();
  registry.register({ ...duel, timeoutMs: () => undefined });
  const host = createHost({ registry });
  const { sessionId } = await host.create({ game: duel.id, version: duel.version });
  void playSeat(host.seat<View, Move>(sessionId, 'south'), duelBot(500));
  return host.seat(sessionId, 'north');
}

function byLink(link: string): Transport<View, Move> {
  const [, baseUrl, sessionId, participantId, token] = /^(https?:[^#]+)\/#([^/]+)\/([^/]+)\/([^/]+)/.exec(link) ?? [];
  if (baseUrl && sessionId && participantId && token)
    return httpTransport({ baseUrl, sessionId, participantId, token });
  console.error('The argument must be a link from the duel’s page: http://HOST/#SESSION/SEAT/TOKEN');
  process.exit(1);
}

const link = process.argv[2];
await createDuelServer(link === undefined ? await againstTheBot() : byLink(link)).connect(new StdioServerTransport());
// A client leaves by closing the input. The SDK does not listen for that, and a waiting seat would keep the process alive.
process.stdin.on('end', () => process.exit());
