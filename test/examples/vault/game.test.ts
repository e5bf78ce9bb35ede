import { execa } from 'execa';
import fc from 'fast-check';
import { auditTrace, createRandom, createSchedule, SettlementLimitError } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { boardOf, DIRECTIONS } from '../../../examples/vault/board.js';
import { imagine, levels, vault } from '../../../examples/vault/game.js';
import { verbs } from '../../../examples/vault/rules/verbs.js';
import { solutions } from '../../../examples/vault/solutions.js';
import { labelsOf } from '../../../examples/vault/view/labels.js';
import { recordTurn } from '../../../examples/vault/view/record.js';
import { thievesOf } from '../../../examples/vault/world.js';
import { order, play } from './helpers.js';

const start = (level, seats = ['red', 'blue']) => vault.create({ level, seats }, 1);
const east = (participantId, verb = 'step') => ({ participantId, command: { verb, direction: 'east' } });

describe.each(levels)('$id', ({ id }) => {
  it.each(['solo', 'duo'])('can be won %s', (party) => {
    const lines = solutions[id][party];
    const first = start(id, ['red', 'blue'].slice(0, lines.length));
    const { world } = play(vault.clone(first), ...lines);
    expect([world.status, world.turn, vault.participants(world)]).toEqual(['won', lines[0].length, []]);
    expect(world.random).toEqual(first.random);

    const halfway = play(vault.clone(first), ...lines.map((line) => line.slice(0, -3))).world;
    const scores = [first, halfway, world].map((each) => vault.scores(each).red);
    expect(scores[0] < scores[1] && scores[1] < scores[2]).toBe(true);
  });
});

describe('the last turn of "The chain"', () => {
  const before = () => play(start('chain'), ...solutions.chain.duo.map((line) => line.slice(0, -1))).world;
  const orders = [east('blue'), east('red', 'throw')];

  it('settles in this order', () => {
    const turn = recordTurn(before(), orders);
    expect(order(turn)).toMatchInlineSnapshot(`
      [
        "0 fly:c4",
        "0 arrive:e7",
        "1 arrive:e4",
        "1 blast:barrel2",
        "2 door:h7",
        "2 beam:f8",
        "2 blast:barrel3",
        "2 hurt:guard1",
        "3 blast:barrel4",
        "3 hurt:guard1",
        "4 switch:e6",
        "4 beam:f8",
        "4 hurt:thief2",
        "4 defeat:guard1",
        "5 gate:f7",
        "6 beam:f8",
        "6 ride:thief2 e7",
        "7 arrive:f7",
        "7 burn:barrel1",
        "8 beam:f8",
        "8 ride:thief2 f7",
        "9 arrive:g7",
        "9 burn:thief2",
        "10 beam:f8",
        "10 hurt:thief2",
        "10 ride:thief2 g7",
        "11 arrive:h7",
        "12 ride:thief2 h7",
        "13 arrive:i7",
        "14 win:all",
      ]
    `);
    expect(turn.world.status).toBe('won');
    expect(turn.deferred).toMatchObject([{ kind: 'fuse', key: 'barrel1' }]);
    expect(new Set(turn.trace.map(({ job }) => job.policy))).toEqual(new Set(['repeat', 'coalesce', 'once']));
    expect(auditTrace(turn.trace)).toEqual([]);
  });

  it('is recorded job by job, on a copy, with the same outcome', () => {
    const world = before();
    const turn = recordTurn(world, orders);
    expect(world).toEqual(before());
    expect(turn.world).toEqual(vault.resolveTurn(world, orders));

    const barrels = ({ units }) => units.filter(({ kind }) => kind === 'barrel').length;
    const blasts = turn.trace.filter(({ job }) => job.kind === 'blast');
    expect([turn.start, ...blasts.map(({ step }) => turn.frames[step].view)].map(barrels)).toEqual([4, 3, 2, 1]);
    expect(turn.frames[0].cells.map((cell) => boardOf(world).tiles[cell].name)).toEqual(['c4', 'd4', 'e4']);
    expect(labelsOf(turn)(blasts[0].job)).toBe('barrel2 explodes at f4');
  });

  it('is what `npm start` shows', async () => {
    const { stdout } = await execa('tsx', ['examples/vault/showcase.ts'], { preferLocal: true });
    const story = [
      /turn 8 of 40, relics to deliver: 1, playing/,
      /red submits .*: waiting for blue/,
      /red retries .*: counted once/,
      /blue submits .*: ready, in seat order: blue, red/,
      /turn 9 of 40, relics to deliver: 0, won/,
      /#0 the relic flies east/,
      /(─ #\d+ barrel\d explodes[^]*){3}/,
      /the game is won/,
      /Deferred to the next turn: the fuse of barrel1/,
      /wave 4: switch e6 turns on\n +wave 5: gate f7 opens/,
    ];
    expect(stdout).toMatch(new RegExp(story.map(({ source }) => source).join('[^]*')));
  });
});

it('the miswired level hits the limit, names its loop, and leaves the game as it was', () => {
  const { world } = play(start('miswired', ['red']), 'e');
  const turn = recordTurn(world, [east('red')]);
  expect(turn.limit).toBeInstanceOf(SettlementLimitError);
  expect(turn.limit.cycle.map(({ kind, key }) => `${kind}:${key}`).sort()).toEqual(['beam:a5', 'eye:e5']);
  expect(turn.frames).toHaveLength(turn.trace.length);
  expect(turn.world).toEqual(play(start('miswired', ['red']), 'e').world);
});

describe('the definition', () => {
  it('starts two seats on the first level when given no config', () => {
    expect(vault.create(undefined, 1)).toEqual(start('foyer'));
  });

  it.each([
    [null, 'vault config must be an object'],
    [['foyer'], 'vault config must be an object'],
    [{ levle: 'foyer' }, 'vault config has no field "levle"'],
    [{ level: 'constructor' }, 'vault config.level must be one of foyer, '],
    ...[2, 'ab', [], ['a', 'a'], ['a', 'b', 'c'], ['a b'], [1]].map((seats) => [{ seats }, 'vault config.seats must']),
  ])('refuses the config %j', (config, message) => expect(() => vault.create(config, 1)).toThrow(message));

  it('finds legal exactly the listed commands, among any JSON', () => {
    const world = start('foyer');
    const listed = vault.legalCommands(world, 'red');
    expect(listed).toEqual([east().command, { verb: 'step', direction: 'south' }, { verb: 'wait' }]);
    const near = fc.record(
      {
        verb: fc.constantFrom('step', 'stagger', 'push', 'throw', 'wait', 'constructor'),
        direction: fc.constantFrom(...DIRECTIONS, ['east'], null),
        extra: fc.constant(1),
      },
      { requiredKeys: ['verb'] },
    );
    fc.assert(
      fc.property(fc.oneof(fc.jsonValue(), near), (command) => {
        const isListed = listed.some((each) => JSON.stringify(each) === JSON.stringify(command));
        expect(vault.isCommandLegal(world, 'red', command)).toBe(isListed);
      }),
      { numRuns: 500 },
    );
    expect(vault.isCommandLegal(world, 'stranger', { verb: 'wait' })).toBe(false);
  });

  it('scores a seat of any name', () => {
    expect(Object.keys(vault.scores(start('foyer', ['__proto__', 'guard1'])))).toEqual(['__proto__', 'guard1']);
  });

  it('shows everything but the dice, and imagines other dice', () => {
    const world = start('gallery');
    const { random, ...rest } = world;
    expect(vault.observe(world, 'red')).toEqual(rest);
    const imagined = imagine(rest, 'red', createRandom(1));
    expect(imagined.random).not.toEqual(random);
    expect({ ...imagined, random }).toEqual(world);
  });

  it('has verbs whose check changes nothing, and whose plan changes nothing but the dice', () => {
    const schedule = createSchedule({ verbs });
    const anyAction = [fc.constantFrom(...Object.keys(verbs)), fc.constantFrom(...DIRECTIONS)];
    fc.assert(
      fc.property(fc.constantFrom(...levels), fc.nat(50), ...anyAction, ({ id }, turns, verb, input) => {
        const { world } = play(start(id, ['red']), solutions[id].solo[0].slice(0, turns));
        const turn = { world, board: boardOf(world), moves: [], seeds: [], carried: [] };
        const before = { ...turn, world: vault.clone(world), moves: [], seeds: [], carried: [] };
        const action = { actor: thievesOf(world)[0], verb, input };
        schedule.check(turn, action);
        expect(turn).toEqual(before);
        schedule.queue(turn, action);
        if (verb === 'stagger') before.world.random = world.random;
        expect(turn).toEqual(before);
      }),
      { numRuns: 300 },
    );
  });
});
