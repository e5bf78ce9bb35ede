import { checkGame } from 'quiesce';
import { expect, it } from 'vitest';
import faults from '../../corpus/faults.json';
import { heldOut, tuned } from '../../corpus/index.js';
import { ordinary } from '../../corpus/ordinary/index.js';
import { faultOf } from './helpers.js';

/** A game that leads to the planted fault, as `checkGame` once found it. */
function replayOf({ id }, config) {
  const { seed, batches } = faults[id];
  const turns = batches.map((batch, revision) => ({
    revision,
    intents: Object.entries(batch).map(([participantId, command]) => ({ participantId, submissionId: 'id', command })),
  }));
  return { format: 1, game: id, version: '1', config, seed, turns };
}

it.each([...tuned, ...heldOut, ...ordinary])(
  'fails $id at its fault, and passes the same turns once that is fixed',
  (game) => {
    const { invariant } = game;
    const { code, batches } = faults[game.id];
    const error = faultOf(game, { replay: replayOf(game), invariant });
    expect([error.code, error.revision]).toEqual([code, batches.length - 1]);
    expect(checkGame(game, { replay: replayOf(game, { fixed: true }), invariant }).turns).toBe(batches.length);
  },
);
