import { describe, expect, it } from 'vitest';
import { boardOf } from '../../../examples/vault/board.js';
import { levels, vault } from '../../../examples/vault/game.js';
import { solutions } from '../../../examples/vault/solutions.js';
import { labelsOf } from '../../../examples/vault/view/labels.js';
import { describeLoss, hintsOf, newsOf } from '../../../examples/vault/view/news.js';
import { drawCells } from '../../../examples/vault/view/text.js';
import { play, record, worldOf } from './helpers.js';

const chain = () => record(vault.create({ level: 'chain' }, 1), ...solutions.chain.duo);

describe('the news of a turn', () => {
  it.each([
    ['@1 .. @2', 'e', 'w', ['red and blue collided at c2']],
    ['@1 @2', 'e', 'w', ['red and blue collided']],
    ['@1 [] .. @2', 'e', 'w', ['crate1 and blue collided at d2', 'red is stopped by crate1']],
    ['@1 @2', 'e', 'e', ['blue is stopped by the wall', 'red is stopped by blue']],
    ['@1 [] @2', 'e', 'w', ['crate1 is pushed two ways, and stays']],
    ['@1 _a Ga $$ @2', 'e', 'w', ['blue moves to e2: blue takes the relic', 'gate d2 opens']],
    ['@1 @2 >> ..', 'e', 'e', []],
  ])('%s, %s and %s', (map, red, blue, news) => expect(newsOf(record(map, red, blue))).toEqual(news));

  it('says which way a dizzy step went, unless it was the chosen one', () => {
    const told = new Set();
    for (let seed = 0; seed < 60; seed++) told.add(newsOf(record(worldOf('@1 ~~ ..', seed), 'ee')).join());
    expect([...told].sort()).toEqual([
      '',
      'red staggered north into the wall',
      'red staggered south into the wall',
      'red staggered west',
    ]);
  });

  it('says that a dizzy step into a wall was a stagger, even if it went the chosen way', () => {
    const told = new Set();
    for (let seed = 0; seed < 60; seed++) told.add(newsOf(record(worldOf('@1 ~~', seed), 'ee')).join());
    expect([...told].filter((news) => !news.startsWith('red staggered'))).toEqual([]);
    expect(told).toContain('red staggered east into the wall');
  });

  it('tells a chain reaction without its idle jobs', () => {
    expect(newsOf(chain())).toMatchInlineSnapshot(`
      [
        "the relic flies east from c4",
        "the relic lands on e4: a relic goes down the chute",
        "barrel2 explodes at f4",
        "door h7 opens",
        "barrel3 explodes at g5",
        "guard1 is hurt by the blast",
        "barrel4 explodes at f6",
        "guard1 is hurt by the blast",
        "switch e6 turns on",
        "blue is hurt by the blast",
        "guard1 is defeated",
        "gate f7 opens",
        "a beam lights the fuse of barrel1",
        "blue is hurt by the laser",
        "everyone is out: the game is won",
      ]
    `);
  });
});

it.each([
  ['.. v!\n@1 ..', 99, ['e..'], 'red fell, hurt by the laser'],
  ['.. v!\n@1 ..', 3, ['e..'], 'red fell, hurt by the laser'],
  ['.. v! v! ..\n@1 .. .. @2', 99, ['e..', 'w..'], 'red fell, hurt by the laser, and blue fell, hurt by the laser'],
  ['.. v!\n@1 ..', 2, ['e.'], 'time ran out after 2 turns'],
])('tells why a game was lost on %j, with %i turns', (map, limit, lines, cause) => {
  expect(describeLoss(record({ ...worldOf(map), limit }, ...lines))).toBe(cause);
});

describe('a hint', () => {
  const STUCK = 'A relic is out of reach for good: turn back, or restart.';
  const start = (level, lines) => vault.create({ level, seats: ['red', 'blue'].slice(0, lines.length) }, 1);

  it.each([
    ['a crate that cannot get to the plate', 'foyer', ['see'], [STUCK]],
    ['the same, from the plate', 'foyer', ['seess'], [STUCK]],
    ['the same, with a friend to stand there', 'foyer', ['see', '...'], []],
    ['a barrel in a corner, far from the rubble', 'powder', ['ssseeenww'], [STUCK]],
  ])('knows %s', (_, level, lines, hints) => expect(hintsOf(play(start(level, lines), ...lines).world)).toEqual(hints));

  it.each([
    ['behind bars', '@1 $$ || ..', [STUCK]],
    ['on a belt that brings it back', '@1 $$ || vv\n.. << << <<', []],
  ])('knows a relic thrown %s', (_, map, hints) => expect(hintsOf(play(map, 'eE').world)).toEqual(hints));

  it.each(levels)('never gives up on a winning line of $id', ({ id }) => {
    for (const lines of Object.values(solutions[id])) {
      const world = start(id, lines);
      for (let turn = 0; turn < lines[0].length; turn++) {
        expect(hintsOf(play(world, ...lines.map((line) => line[turn])).world)).not.toContain(STUCK);
      }
    }
  });

  it('tells a thief on the wrong exit where their own is', () => {
    expect(hintsOf(play('@1 X2 X1 @2 $$', 'e.', '..').world)).toEqual([
      'That is the wrong exit for red, whose own is at d2.',
    ]);
  });
});

it('keeps each thrown item in its hand until it flies', () => {
  const { start, frames } = record('@1 $$ .. ..\n@2 ++ .. ..', 'eE', 'eE');
  const held = [start, frames[0].view, frames[1].view].map(({ units }) => units.map(({ holding }) => holding));
  expect(held).toEqual([
    ['relic', 'battery'],
    [null, 'battery'],
    [null, null],
  ]);
});

describe('a fuse', () => {
  /** Each of the barrel's jobs, with the barrel as drawn before and after it. */
  function story(line) {
    const turn = record('.. .. v!\n@1 () ..', line);
    const label = labelsOf(turn);
    const drawn = (step) => drawCells(turn.frames[step]?.view ?? turn.start)[2][3];
    const steps = turn.trace.filter(({ job }) => job.key === 'barrel1');
    return [
      ...steps.map(({ job, step }) => `${drawn(step - 1)} ${label(job)} ${drawn(step)}`),
      ...turn.deferred.map(label),
    ];
  }

  it.each([
    ['e', ['() a beam lights the fuse of barrel1 (4', 'the fuse of barrel1 burns (4 to go)']],
    ['e.', ['(4 the fuse of barrel1 burns (3 to go) (3', 'the fuse of barrel1 burns (3 to go)']],
    ['e....', ['(1 the fuse of barrel1 runs out ()', '() barrel1 explodes at d3 ::']],
  ])('is one number in words and on the board, after %s', (line, told) => expect(story(line)).toEqual(told));
});

it('records the jobs that did not run only for a person', () => {
  const rejected = ({ trace }) => trace.flatMap(({ duplicates = [] }) => duplicates.map(({ job }) => job));
  const map = '@1 _a Ga\n@2 _a ..';
  const turn = record(map, 'e', 'e');
  expect(rejected(turn).map(labelsOf(turn))).toEqual(['gate d2 is woken']);
  expect(rejected(play(map, 'e', 'e'))).toEqual([]);
});

describe('a vanished barrel', () => {
  /** The label of each job that changed a cell. */
  function changesAt(turn, name) {
    const { cell } = boardOf(turn.world).tiles.find((tile) => tile.name === name);
    const steps = turn.trace.filter(({ step }) => turn.frames[step].changed.includes(cell));
    return steps.map(({ job }) => labelsOf(turn)(job));
  }

  it('leaves a cell that its own blast changed, and no other that reached it', () => {
    expect(['f4', 'g5', 'f6'].map((name) => changesAt(chain(), name))).toEqual([
      ['barrel2 explodes at f4'],
      ['barrel3 explodes at g5'],
      ['barrel4 explodes at f6'],
    ]);
  });

  it('explodes where a belt has carried it since it was hit', () => {
    const world = worldOf('@1 .. >> .. ..');
    const [thief] = world.units;
    thief.holding = 'relic';
    world.units.push({ id: 'barrel1', kind: 'barrel', cell: thief.cell + 2 });
    expect(changesAt(record(world, 'E'), 'e2')).toEqual(['the belt at d2 pulls barrel1', 'barrel1 explodes at e2']);
  });
});
