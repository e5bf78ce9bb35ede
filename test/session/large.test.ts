/** A large field that a turn leaves alone is shared with the state before. Nothing else may show that. */
import fc from 'fast-check';
import { freeze } from 'immer';
import { verifyReplay } from 'quiesce';
import { expect, it } from 'vitest';
import { deepFreeze, thrownBy, throughJson } from '../support.js';
import { sit } from './council.js';

const tiles = () => Array.from({ length: 60 }, (_, x) => ({ x, at: { y: 1, z: [2, 3] } }));

const EDITS = {
  nothing: () => {},
  value: ({ map }) => map[59].x++,
  deepValue: ({ map }) => map[7].at.z[0]++,
  addKey: ({ map }) => (map[3].at.extra = 1),
  addUndefined: ({ map }) => (map[3].gone = undefined),
  removeKey: ({ map }) => delete map[3].at.extra,
  removeLastKey: ({ map }) => delete map[4].at.z,
  reorder: ({ map: [{ at }] }) => {
    const { y } = at;
    delete at.y;
    at.y = y;
  },
  grow: ({ map }) => map[8].at.z.push(4),
  shrink: ({ map }) => map[11].at.z.pop(),
  scalarForObject: ({ map }) => (map[9].at = 0),
  objectForScalar: ({ map }) => (map[10].x = {}),
  alias: ({ map }) => (map[1].at = map[2].at),
  aliasAcross: (state) => (state.spare = state.map),
  swap: (state) => ([state.map, state.spare] = [state.spare, state.map]),
  rebuild: (state) => (state.map = tiles()),
  freeze: (state) => freeze(state.spare, true),
};

const gameOf = (edits) => ({
  id: 'large',
  version: '1',
  create: () => ({ map: tiles(), spare: tiles() }),
  participants: () => ['a'],
  observe: ({ map, spare }) => ({
    text: JSON.stringify(map),
    keys: Object.keys(map[3]),
    shares: map[1].at === map[2].at || map === spare,
    last: spare.reverse()[0].x,
  }),
  legalCommands: () => Object.keys(edits),
  isCommandLegal: () => true,
  resolveTurn: (state, [{ command }]) => (edits[command](state), state),
});

it('plays, shows and digests as a game that is saved whole at every turn', () => {
  const game = gameOf(EDITS);
  const edit = fc.oneof(fc.constant('nothing'), fc.constantFrom(...Object.keys(EDITS)));
  const property = fc.property(fc.array(edit, { maxLength: 12 }), (commands) => {
    const table = sit(game);
    let plain = game.create();
    for (const command of commands) {
      const { result, session } = table.send('a', command);
      plain = throughJson(game.resolveTurn(plain, [{ command }]));
      expect(JSON.stringify(deepFreeze(session).state)).toBe(JSON.stringify(plain));
      expect(result.turn).toEqual(game.observe(throughJson(plain)));
    }
    expect(verifyReplay(game, table.replay()).ok).toBe(true);
  });
  fc.assert(property, { numRuns: 150 });
});

it('shares the field that a turn left alone, and no other', () => {
  const table = sit(gameOf(EDITS));
  const before = table.send('a', 'nothing').session.state;
  const after = table.send('a', 'value').session.state;
  expect([after.spare === before.spare, after.map === before.map]).toEqual([true, false]);
});

it.each([
  [({ map }) => (map[5].x = NaN), 'state.map[5].x is NaN'],
  [({ map }) => delete map[5].at.z[0], 'state.map[5].at.z[0] is a hole'],
  [({ map }) => (map[5] = Object.assign(new (class Tile {})(), map[5])), 'state.map[5] is a Tile'],
  [(state) => (state.text = 'x'.repeat(2 ** 24 - 2000)), 'state is too large'],
])('still refuses what is not fit to store in case %#', (spoil, cause) => {
  const table = sit(gameOf({ nothing() {}, spoil }));
  table.send('a', 'nothing');
  expect(thrownBy(() => table.send('a', 'spoil')).cause.message).toContain(cause);
});
