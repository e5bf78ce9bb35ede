import { commandOf } from '../../../examples/vault/solutions.js';
import { createWorld, playTurn } from '../../../examples/vault/turn.js';
import { recordTurn } from '../../../examples/vault/view/record.js';
import { drawCells } from '../../../examples/vault/view/text.js';
import { thievesOf } from '../../../examples/vault/world.js';

export const rows = (map) => map.trim().split(/\s*\n\s*/);

/** A world from a drawn map. Walls are put around it, so its first cell is b2. Seats are red (`@1`) and blue (`@2`). */
export function worldOf(map, seed = 1) {
  const wall = rows(map)[0].replace(/\S/g, '#');
  const walled = [wall, ...rows(map), wall].map((row) => `## ${row} ##`).join('\n');
  return createWorld({ id: 'test', limit: 99, map: walled }, ['red', 'blue'], seed);
}

function ordersOf(world, lines, turn) {
  return lines.map((line, index) => {
    const participantId = ['red', 'blue'][index];
    return { participantId, command: commandOf(world, participantId, line.at(turn)) };
  });
}

/** Like `play`, but returns the recording of the last turn. */
export function record(mapOrWorld, ...lines) {
  const { world } = play(mapOrWorld, ...lines.map((line) => line.slice(0, -1)));
  return recordTurn(world, ordersOf(world, lines, -1));
}

/** Plays a line of letters for each seat, red's first, and returns the world with the last turn's report. */
export function play(mapOrWorld, ...lines) {
  const world = typeof mapOrWorld === 'string' ? worldOf(mapOrWorld) : mapOrWorld;
  let report;
  for (let turn = 0; turn < lines[0].length; turn++) {
    report = playTurn(world, ordersOf(world, lines, turn));
  }
  const [red, blue] = ['red', 'blue'].map((seat) => thievesOf(world).find((thief) => thief.seat === seat));
  const board = drawCells(world)
    .slice(1, -1)
    .map((cells) => cells.slice(1, -1).join(' '));
  return { ...report, world, red, blue, board };
}

export const order = ({ trace }) => trace.map(({ wave, job }) => `${wave} ${job.kind}:${job.key}`);
