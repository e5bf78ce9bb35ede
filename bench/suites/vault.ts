import { createRandom, randomPick, type CollectedIntent } from 'quiesce';
import { levels, vault, type Command, type World } from '../../examples/vault/game.js';
import { commandOf, solutions } from '../../examples/vault/solutions.js';
import type { Case, Row, Suite } from '../harness/suite.js';

function intentsOf(world: World, choose: (seat: string, index: number) => Command): CollectedIntent<Command>[] {
  return vault
    .participants(world)
    .map((seat, index) => ({ participantId: seat, submissionId: seat, command: choose(seat, index) }));
}

/** `resolveTurn` alone, along a level's winning line for two seats. */
function winningLine(level: string): Case {
  const lines = solutions[level]!.duo;
  const quiesce = (): (() => World) => {
    const first = vault.create({ level }, 1);
    const scout = vault.clone(first);
    const turns = [...lines[0]].map((_, turn) => {
      const intents = intentsOf(scout, (seat, index) => commandOf(scout, seat, lines[index]![turn]!));
      vault.resolveTurn(scout, intents);
      return intents;
    });
    return () => turns.reduce((world, intents) => vault.resolveTurn(world, intents), vault.clone(first));
  };
  return { name: `${level}, winning line`, sides: { quiesce }, operations: lines[0].length };
}

/** As a bot plays: each turn also lists both seats' legal commands, and each game is created afresh. */
function randomTurnsASecond(level: string, milliseconds: number): number {
  const random = createRandom(level);
  const started = performance.now();
  let turns = 0;
  for (let seed = 0; performance.now() - started < milliseconds; seed++) {
    for (const world = vault.create({ level }, seed); world.status === 'playing'; turns++) {
      vault.resolveTurn(
        world,
        intentsOf(world, (seat) => randomPick(random, vault.legalCommands(world, seat))),
      );
    }
  }
  return Math.round((1000 * turns) / (performance.now() - started));
}

export default {
  title: 'The vault game, a turn for two seats',
  cases: levels.map(({ id }) => winningLine(id)),
  report(): Row[][] {
    for (const { id } of levels) randomTurnsASecond(id, 200);
    return [levels.map(({ id }) => ({ level: id, 'random turns a second': randomTurnsASecond(id, 1000) }))];
  },
} satisfies Suite;
