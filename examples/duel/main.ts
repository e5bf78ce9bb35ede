import { type Bot, createHost, createRandom, formatTrace, GameRegistry, TurnClient, verifyReplay } from 'quiesce';
import { duelBot } from './bot.js';
import { describeJob } from './effects.js';
import { duel, leader, type Move, playIntent, type View } from './game.js';
import { SEATS } from './table.js';

const seed = Number(process.argv[2] ?? 1);

const registry = new GameRegistry();
registry.register(duel);
const host = createHost({ registry });
const { sessionId, seats } = await host.create({ game: duel.id, version: duel.version, seed });

async function play(bot: Bot<View, Move>, participantId: string): Promise<void> {
  const client = new TurnClient(host.seat<View, Move>(sessionId, participantId), { pollMs: 1 });
  const random = createRandom(participantId);
  for (;;) {
    const view = await client.nextTurn();
    const { over, legalCommands } = view.extensions.session;
    if (over) return;
    await client.submit(bot({ observation: view.turn, legalCommands, participantId, random }), view);
  }
}

await Promise.all(seats.map((seat) => play(duelBot(500), seat)));

const replay = await host.replay<Move>(sessionId);
const verdict = verifyReplay(duel, replay);
if (!verdict.ok) throw new Error(`turn ${verdict.revision}: ${verdict.reason}`);

function describeMove(move: Move): string {
  if (typeof move === 'string') return { pass: 'passes', resign: 'resigns', flag: 'runs out of time' }[move];
  return 'target' in move ? `chooses lane ${move.target}` : `plays ${move.card}`;
}

// A host keeps commands and no traces. The game is deterministic, so playing it again shows why each thing happened.
const table = duel.create(undefined, replay.seed);
for (const { revision, interrupt, intents } of replay.turns) {
  for (const intent of interrupt ? [interrupt, ...intents] : intents) {
    console.log(`Turn ${revision}: ${intent.participantId} ${describeMove(intent.command)}`);
    for (const trace of playIntent(table, intent)) console.log(formatTrace(trace, { label: describeJob }));
    if (table.board.question) console.log(`A curse waits for ${table.board.question.seat} to choose.`);
    console.log(`Life: ${SEATS.map((seat) => `${seat} ${table.board.sides[seat].life}`).join(', ')}\n`);
  }
}

const winner = leader(table.board);
console.log(`${winner ? `The winner is ${winner}` : 'A draw'}. The replay of ${verdict.turns} turns verifies.`);
