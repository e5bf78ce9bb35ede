import { describe, expect, it } from 'vitest';
import { order, play, rows, worldOf } from './helpers.js';

describe('refusals', () => {
  it.each([
    ['@1 ## g> ..', 'e', 'wall'],
    ['@1 Ga g> ..', 'e', 'gate'],
    ['@1 || g> ..', 'e', 'bars'],
    ['@1 %% g> ..', 'e', 'rubble'],
    ['@1 [] [] g> ..', 'e', 'cannot push the crate into the crate'],
    ['@1 () ## g> ..', 'e', 'cannot push the barrel into the wall'],
    ['@1 .. g> ..', 'E', 'nothing to throw'],
  ])('%s, %s: "%s" spends no turn and moves no guard', (map, line, reason) => {
    const turn = play(map, line);
    expect(turn).toMatchObject({ spent: false, refusals: [{ seat: 'red', reason }], trace: [] });
    expect(turn.world).toEqual(worldOf(map));
  });

  it('a dizzy step is rolled: it goes astray, or into a wall and spends nothing but the roll', () => {
    const outcomes = new Set();
    for (let seed = 0; seed < 40; seed++) {
      const { world, board, refusals } = play(worldOf('@1 ~~ ..', seed), 'ee');
      expect(world.random).not.toEqual(worldOf('@1 ~~ ..', seed).random);
      outcomes.add(`${board} after ${world.turn}${refusals.map(({ reason }) => `, ${reason}`)}`);
    }
    expect([...outcomes].sort()).toEqual([
      '.. @1 .. after 1, staggered north into the wall',
      '.. @1 .. after 1, staggered south into the wall',
      '.. ~~ @1 after 2',
      '@1 ~~ .. after 2',
    ]);
  });

  it('dizziness wears off', () => {
    expect(['e', 'e..', 'e...'].map((line) => play('@1 ~~', line).red.dizzy)).toEqual([3, 1, 0]);
  });
});

describe('guards', () => {
  it('patrol, and turn round at a wall', () => {
    expect(['.', '..', '...'].flatMap((line) => play('@1 ## g> ..', line).board)).toEqual([
      '@1 ## .. g>',
      '@1 ## .. g<',
      '@1 ## g< ..',
    ]);
  });

  it('turn aside when they face across a corridor', () => {
    expect(play('@1 ## g^ ..', '..').board).toEqual(['@1 ## .. g>']);
  });

  it('chase a thief at their side, but do not see one behind', () => {
    expect(play('@1 .. .. g^', '.').board).toEqual(['@1 .. g< ..']);
    expect(play('@1 .. g> ..', '.').board).toEqual(['@1 .. .. g>']);
  });

  it('act after the thieves, and three blows lose the game', () => {
    expect(play('.. @1 g<', 'w').red.hp).toBe(3);
    expect(play('@1 .. g<', 'e').red.hp).toBe(2);
    expect(play('@1 g<', '...').world.status).toBe('lost');
  });

  it('lose their turn when shoved', () => {
    expect(play('@1 g< ..', 'e')).toMatchObject({ board: ['.. @1 g<'], red: { hp: 3 } });
  });
});

describe('circuits', () => {
  it('a plate holds its gate open only while it is pressed', () => {
    expect(order(play('@1 _a .. Ga Gb', 'e'))).toEqual(['0 arrive:c2', '1 plate:c2', '2 gate:e2']);
    expect(play('@1 _a .. Ga Gb', 'e').board).toEqual(['.. @1 .. .a Gb']);
    expect(play('@1 _a .. Ga Gb', 'ee').board).toEqual(['.. _a @1 Ga Gb']);
  });

  it('a gate closes behind a thief, not on them', () => {
    expect(play('@1 _a Ga ..', 'ee').world.open).toHaveLength(1);
    expect(play('@1 _a Ga ..', 'eee').board).toEqual(['.. _a Ga @1']);
  });

  it('a switch flips on each arrival', () => {
    expect(play('@1 /a .. Ga', 'ee').board).toEqual(['.. \\a @1 .a']);
    expect(play('@1 /a .. Ga', 'eeww').board).toEqual(['@1 /a .. Ga']);
  });

  it('a battery, carried or thrown, powers a plug for good', () => {
    expect(play('@1 ++ =a .. Ga', 'eee')).toMatchObject({ board: ['.. .. +a @1 .a'], red: { holding: null } });
    expect(play('@1 ++ || =a Ga', 'eE').board).toEqual(['.. @1 || +a .a']);
    expect(play('@1 $$ =a .. Ga', 'eee').board).toEqual(['.. .. =a @1 Ga']);
  });
});

describe('lasers', () => {
  it('burn once a turn, on entering and on staying', () => {
    expect(['s', 's.'].map((line) => play('## @1\n>! ..', line).red.hp)).toEqual([2, 1]);
    expect(play('## @1 ## ## ##\n>! >> >> >> ..', 's').red.hp).toBe(2);
  });

  it('burn a rider who only passes through, while another belt is already running', () => {
    const world = play('.. .. v! .. ..\n@1 >> >> >> ..\n@2 ## ## >> vv\n>> >> >> ^^ <<', '.', 's').world;
    expect(play(world, 'e', '.').red.hp).toBe(2);
  });

  it('are stopped by a crate and cut by their circuit', () => {
    expect(play('>! [] .. @1', '.').red.hp).toBe(3);
    expect(play('>a .. ..\n@1 /a ##', 'en')).toMatchObject({ board: rows('>a @1 ..\n.. \\a ##'), red: { hp: 3 } });
  });

  it('hold a gate open through an eye, from the start, until the beam is broken', () => {
    expect(play('>! .. oa\n## @1 Ga', '.').board).toEqual(rows('>! -- Oa\n## @1 .a'));
    expect(play('>! .. oa\n## @1 Ga', 'n').board).toEqual(rows('>! @1 oa\n## .. Ga'));
  });
});

describe('throwing', () => {
  it.each([
    ['lands before a wall', '@1 $$ .. .. ##', '.. @1 .. $$ ##'],
    ['crosses bars but never lands on them', '@1 $$ || .. ||', '.. @1 || $$ ||'],
    ['flips the switch it lands on', '@1 $$ .. /a Ga', '.. @1 .. $$ .a'],
  ])('%s', (_, map, after) => expect(play(map, 'eE').board).toEqual([after]));

  it('is caught, even by a thief who is throwing too', () => {
    const { red, blue } = play('@1 $$ .. ++ @2', 'eE', 'wW');
    expect([red.holding, blue.holding]).toEqual(['battery', 'relic']);
  });

  it('wounds a guard, and two wounds defeat them', () => {
    expect(play('@1 $$ g^', 'eEE').board).toEqual(['.. @1 ..']);
  });

  it('a thief with full hands leaves an item lying', () => {
    expect(play('@1 $$ ++ ..', 'eee')).toMatchObject({ board: ['.. .. ++ @1'], red: { holding: 'relic' } });
  });
});

describe('barrels', () => {
  it('set each other off, once each, and clear crates and rubble', () => {
    const turn = play('@1 $$ .. .. () () %% %%\n## ## ## [] () () .. []', 'eE');
    expect(turn.board).toEqual(rows('.. @1 .. $$ .. .. .. %%\n## ## ## .. .. .. .. []'));
    expect(order(turn).filter((entry) => entry.includes('blast'))).toHaveLength(4);
  });

  const store = '.. .. v! .. ..\n@1 () .. .. ..\n.. .. .. .. ..';

  it('a beam lights a fuse, which is stored, follows its barrel and burns across turns', () => {
    expect(play(store, 'e').world.fuses).toMatchObject([{ kind: 'fuse', key: 'barrel1', turns: 4 }]);
    expect(play(store, 'eeww').board[1]).toBe('@1 .. :: (1 ..');
    expect(order(play(store, 'eeww.'))).toEqual(['0 fuse:barrel1', '1 blast:barrel1']);
  });

  it('a stored fuse is dropped if its barrel has gone', () => {
    const world = play('## ## ## ## v!\n@1 $$ .. .. ()', 'eE').world;
    expect(world.fuses).toHaveLength(1);
    expect(play(world, '.')).toMatchObject({ trace: [], world: { fuses: [] } });
  });
});

describe('teleports', () => {
  it('send a unit to the other pad, and not back', () => {
    expect(play('@1 Ta ## Ta ..', 'e').board).toEqual(['.. Ta ## @1 ..']);
  });

  it('do nothing while the other pad is taken', () => {
    expect(play('@1 Ta ## Ta @2', 'e', 'w').board).toEqual(['.. @1 ## @2 ..']);
  });
});

describe('the goal', () => {
  it('opens the doors when the last relic is down the chute', () => {
    expect(play('$$ @1 $$ ** DD', 'ee').board).toEqual(['$$ .. .. @1 DD']);
    expect(play('$$ @1 $$ ** DD', 'eEwwE').board).toEqual(['@1 .. .. ** .D']);
  });

  it('needs the loot delivered, and each thief on their own exit', () => {
    expect(play('@1 X1 $$ **', 'e').world.status).toBe('playing');
    expect(play('@1 $$ ** X2 X1 @2', 'eee', '..w').world.status).toBe('playing');
    expect(play('@1 $$ ** X1 X2 @2', 'eee', 'w..').world.status).toBe('won');
  });

  it('is lost by a thief who falls on the exit, and when time runs out', () => {
    const hurt = play('## ## ## v!\n@1 $$ ** X1', 'ee');
    hurt.red.hp = 1;
    expect(play(hurt.world, 'e').world.status).toBe('lost');
    expect([98, 99].map((turns) => play('@1 $$', '.'.repeat(turns)).world.status)).toEqual(['playing', 'lost']);
  });
});

it.each([
  ['@1 ??', 'map cell c2 is "??", which is not in the legend'],
  ['@1 g.', 'map cell c2 is "g."'],
  ['@1 ..\n..', 'map row 3 has 3 cells, not 4'],
])('a badly drawn map is refused: %j', (map, message) => expect(() => worldOf(map)).toThrow(message));
