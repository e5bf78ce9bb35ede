/** One seat of a duel, as MCP tools. It has only that seat's transport, so it cannot show a secret. */
import { readFile } from 'node:fs/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { type SessionResult, type Transport, TurnClient } from 'quiesce';
import { z } from 'zod';
import { leader, type Move, type View } from '../duel/game.js';
import { FULL_DECK } from '../duel/table.js';

/** The SDK's client gives a request up after a minute. */
const MAX_WAIT_SECONDS = 50;

const command = z.union(
  [z.object({ card: z.enum(FULL_DECK), lane: z.int() }), z.object({ target: z.int() }), z.enum(['pass', 'resign'])],
  'Invalid command: give one of legalCommands, as it is listed',
);

const HOW_TO_PLAY =
  'Call wait_for_turn, then play one of legalCommands, until over is true. Lanes count from 0. A clock runs only while the view has msLeft.';

const say = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] });

function show({ revision, turn, extensions }: SessionResult<View, Move>): CallToolResult {
  const { over, yourTurn, legalCommands, legalInterrupts, deadline, now } = extensions.session;
  const winner = over ? (leader(turn.board) ?? 'nobody') : undefined;
  const msLeft = deadline === undefined ? undefined : deadline - now!;
  return say(JSON.stringify({ revision, over, winner, yourTurn, msLeft, legalCommands, legalInterrupts, ...turn }));
}

async function readRules(): Promise<string> {
  const readme = await readFile(new URL('../duel/README.md', import.meta.url), 'utf8');
  // From the heading to the end of the table of cards.
  return /^## The rules[^]*?(^\|.*\s+)+/m.exec(readme)![0];
}

/** The SDK turns what a tool throws into a tool error with its message, so a refusal reaches the model with its reason. */
export function createDuelServer(transport: Transport<View, Move>): McpServer {
  const client = new TurnClient(transport);
  const server = new McpServer({ name: 'duel', version: '1.0.0' }, { instructions: `Read the rules. ${HOW_TO_PLAY}` });
  const annotations = { readOnlyHint: true };

  server.registerTool('read_rules', { description: 'The rules of the duel, and its cards.', annotations }, async () =>
    say((await readRules()) + HOW_TO_PLAY),
  );

  server.registerTool(
    'see_view',
    { description: 'The board and your hand now, with your legalCommands if it is your turn.', annotations },
    async ({ signal }) => show(await client.read({ signal })),
  );

  server.registerTool(
    'play',
    {
      description: 'Plays one of your legalCommands or legalInterrupts, and shows the view after it.',
      inputSchema: { revision: z.int().describe('Of the view that you chose from.'), command },
    },
    async ({ revision, command }, { signal }) => {
      const view = await client.read({ signal });
      if (view.revision !== revision) {
        throw new Error(`the game is at revision ${view.revision}, not ${revision}; see the view and choose again`);
      }
      return show(await client.submit(command, view, { signal }));
    },
  );

  server.registerTool(
    'wait_for_turn',
    {
      description: 'Shows the view once it is your turn or the game is over. If the wait ends first, call it again.',
      inputSchema: { seconds: z.int().min(1).max(MAX_WAIT_SECONDS).default(MAX_WAIT_SECONDS) },
      annotations,
    },
    async ({ seconds }, { signal }) => {
      const timeout = AbortSignal.timeout(seconds * 1000);
      try {
        return show(await client.nextTurn({ signal: AbortSignal.any([signal, timeout]) }));
      } catch (error) {
        if (!timeout.aborted) throw error;
        return show(await client.read({ signal }));
      }
    },
  );
  return server;
}
