// npm start: two seats play "The chain" by script, and the last turn explains itself.
import { createIntentWindow, createSubmission, explainStep, formatTrace, IntentCollector } from 'quiesce';
import { vault, type Command, type World } from './game.js';
import { commandOf, solutions } from './solutions.js';
import type { Order } from './turn.js';
import { labelsOf } from './view/labels.js';
import { recordTurn } from './view/record.js';
import { drawView } from './view/text.js';

const seats = ['red', 'blue'];
const lines = solutions.chain!.duo;

function scripted(world: World): Order[] {
  return seats.map((seat, index) => ({
    participantId: seat,
    command: commandOf(world, seat, lines[index]![world.turn]!),
  }));
}

/** Red's command gets there first, and then again, as if the reply had been lost. Blue's completes the batch. */
function collect(world: World): readonly Order[] {
  const window = createIntentWindow<Command>('showcase', world.turn, vault.participants(world));
  const collector = new IntentCollector(window);
  const [red, blue] = scripted(world) as [Order, Order];
  for (const { participantId: seat, command } of [red, red, blue]) {
    const result = collector.submit(createSubmission(window, seat, `${seat}-${world.turn}`, command));
    const sent = `   ${seat} ${result.retry ? 'retries' : 'submits'} ${JSON.stringify(command)}`;
    if (result.status === 'pending') {
      console.log(
        `${sent}: ${result.retry ? 'counted once, ' : ''}waiting for ${collector.awaitingParticipants.join()}`,
      );
      continue;
    }
    console.log(`${sent}: ready, in seat order: ${result.intents.map((intent) => intent.participantId).join(', ')}`);
    return result.intents;
  }
  throw new Error('the batch was never completed');
}

let world = vault.create({ level: 'chain', seats }, 1);
console.log(`The chain: get the relic $$ down the chute **, and each thief @ to their exit X.\n\n${drawView(world)}`);

while (world.turn < lines[0].length - 1) world = recordTurn(world, scripted(world)).world;
console.log(`\nBlue has plugged in the battery, and red has fetched the relic. Before the last turn:\n`);
console.log(drawView(world));

console.log('\nBoth seats move at once:\n');
const turn = recordTurn(world, collect(world));
const label = labelsOf(turn);
console.log(`\nAfter it:\n\n${drawView(turn.world)}`);

const waves = turn.trace.at(-1)!.wave + 1;
console.log(`\nWhat caused what, in ${turn.trace.length} steps and ${waves} waves:\n`);
const jobsThatRan = turn.trace.map((entry) => ({ ...entry, duplicates: [], deferred: [] }));
console.log(formatTrace(jobsThatRan, { label }));
console.log(`\nDeferred to the next turn: ${turn.deferred.map(label).join('; ')}`);

console.log('\nWhy did the gate open?\n');
const gate = turn.trace.find(({ job }) => job.kind === 'gate')!;
for (const { job, wave } of explainStep(turn.trace, gate.step)) console.log(`   wave ${wave}: ${label(job)}`);
