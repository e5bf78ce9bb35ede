import { checkGame, createRandom, randomPick } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { boardOf } from '../../../examples/vault/board.js';
import { levels, vault } from '../../../examples/vault/game.js';
import { isExitFor } from '../../../examples/vault/rules/goal.js';
import { reachOf } from '../../../examples/vault/rules/lasers.js';
import { solutions } from '../../../examples/vault/solutions.js';
import { isFloor, isOccupied, isPowered, thievesOf } from '../../../examples/vault/world.js';
import { play } from './helpers.js';

function invariant(world) {
  const { units, items, active, open, status } = world;
  const board = boardOf(world);
  const scene = { world, board };
  const thieves = thievesOf(world);
  const every = (kind, holds) => board.tiles.every((tile) => tile.kind !== kind || holds(tile));
  const relics = [...items.map(({ kind }) => kind), ...thieves.map(({ holding }) => holding)].filter(
    (kind) => kind === 'relic',
  );
  const isLit = (cell) => board.lasers.some((each) => each.eye === cell && reachOf(scene, each) === each.lane.length);
  const fallen = thieves.some(({ hp }) => hp === 0);
  const escaped = world.loot === 0 && thieves.every((thief) => isExitFor(scene, thief, thief.cell));
  const laws = {
    'a cell holds one unit': new Set(units.map(({ cell }) => cell)).size === units.length,
    'nothing is in a wall or a shut gate': [...units, ...items].every(({ cell }) => isFloor(scene, cell)),
    'no relic is lost or doubled': relics.length === world.loot,
    'a fallen guard is gone': units.every(({ kind, hp }) => kind !== 'guard' || hp > 0),
    'a barrel has one fuse': new Set(world.fuses.map(({ key }) => key)).size === world.fuses.length,
    'plates have settled': every('plate', ({ cell }) => active.includes(cell) === isOccupied(world, cell)),
    'eyes have settled': every('eye', ({ cell }) => active.includes(cell) === isLit(cell)),
    'gates have settled': every(
      'gate',
      ({ cell, tag }) => open.includes(cell) === (isPowered(scene, tag) || isOccupied(world, cell)),
    ),
    'doors follow the loot': every('door', ({ cell }) => open.includes(cell) === (world.loot === 0)),
    'won means out alive': (status === 'won') === (escaped && !fallen),
    'lost means fallen or late': (status === 'lost') === (fallen || (!escaped && world.turn === world.limit)),
  };
  for (const law in laws) if (!laws[law]) throw new Error(`broken: ${law}`);
}

/** Plays one random game after another, each for `maxTurns` at most, and checks every state. */
function soak(create, turns, maxTurns) {
  const random = createRandom(1);
  for (let seed = 0, played = 0; played < turns; seed++) {
    const world = create(seed);
    for (let turn = 0; turn < maxTurns && world.status === 'playing'; turn++, played++) {
      const orders = vault
        .participants(world)
        .toSorted()
        .map((participantId) => ({
          participantId,
          command: randomPick(random, vault.legalCommands(world, participantId)),
        }));
      invariant(vault.resolveTurn(world, orders));
    }
  }
}

describe.each(levels)('$id', ({ id }) => {
  const start = (seats) => (seed) => vault.create({ level: id, seats }, seed);

  // Random thieves seldom get past the first gate, so these games start some way along the winning line.
  function midway(seed) {
    const lines = solutions[id].duo;
    const turns = 1 + ((seed * 7) % (lines[0].length - 1));
    return play(start(['red', 'blue'])(seed), ...lines.map((line) => line.slice(0, turns))).world;
  }

  it('keeps its laws for thousands of random turns: alone, with two seats, and from the middle of a heist', () => {
    soak(start(['red']), 1000, Infinity);
    soak(start(['red', 'blue']), 1000, Infinity);
    soak(midway, 800, 25);
  });

  it('passes checkGame from each of those starts', () => {
    for (const create of [start(['red']), start(['red', 'blue']), midway]) {
      const game = { ...vault, create: (_, seed) => create(seed) };
      expect(checkGame(game, { games: 3, maxTurns: 20, invariant }).turns).toBeGreaterThan(0);
    }
  });
});

it('finds the loop in the miswired level, and a short way to it', () => {
  expect(() => checkGame(vault, { config: { level: 'miswired', seats: ['red'] } })).toThrow(
    expect.objectContaining({
      code: 'threw',
      cause: expect.objectContaining({ name: 'SettlementLimitError' }),
      replay: expect.objectContaining({ turns: [expect.anything(), expect.anything()] }),
    }),
  );
});
