import fc from 'fast-check';
import { explainStep } from 'quiesce';
import { describe, expect, it } from 'vitest';
import { levels, vault } from '../../../examples/vault/game.js';
import { createWorld, playTurn } from '../../../examples/vault/turn.js';
import { thievesOf } from '../../../examples/vault/world.js';
import { play, rows, worldOf } from './helpers.js';

describe('two thieves moving at once', () => {
  it.each([
    ['into one cell: neither moves', '@1 .. @2', 'e', 'w', '@1 .. @2'],
    ['swapping: neither moves', '@1 @2', 'e', 'w', '@1 @2'],
    ['following a leader: both move', '@1 @2 ..', 'e', 'e', '.. @1 @2'],
    ['following one who waits: neither moves', '@1 @2 ..', 'e', '.', '@1 @2 ..'],
    ['following one who is refused: neither moves', '@1 @2', 'e', 'e', '@1 @2'],
    ['pushing a crate after a leader: all move', '@1 [] @2 ..', 'e', 'e', '.. @1 [] @2'],
    ['pushing a crate at one who waits: none moves', '@1 [] @2 ..', 'e', '.', '@1 [] @2 ..'],
    ['a crate and a thief into one cell: none moves', '@1 [] .. @2', 'e', 'w', '@1 [] .. @2'],
    ['one crate two ways: none moves', '.. @2 ..\n@1 [] ..\n.. .. ..', 'e', 's', '.. @2 ..\n@1 [] ..\n.. .. ..'],
  ])('%s', (_, map, red, blue, after) => expect(play(map, red, blue).board).toEqual(rows(after)));

  it.each([
    ['@1 .. @2', 'e', 'w', ['thief1 contested thief2', 'thief2 contested thief1']],
    ['@1 @2', 'e', 'w', ['thief1 swap thief2', 'thief2 swap thief1']],
    ['@1 [] @2 ..', 'e', '.', ['crate1 occupied thief2', 'thief1 occupied crate1']],
    [
      '@1 [] @2',
      'e',
      'w',
      ['crate1 torn crate1', 'crate1 torn crate1', 'thief1 contested thief2', 'thief2 contested thief1'],
    ],
    ['@1 @2 ..', 'e', 'e', []],
  ])('%s, %s and %s: reports what was blocked, why and by whom', (map, red, blue, expected) => {
    expect(play(map, red, blue).blocked.map(({ unit, reason, by }) => `${unit} ${reason} ${by}`)).toEqual(expected);
  });

  it('commits both moves before any arrival, so a gate cannot close in the face of one who is entering', () => {
    expect(play('@1 _a .. @2 Ga ..', 'ew', '.e').board).toEqual(['@1 _a .. .. @2 ..']);
  });
});

describe('belts', () => {
  it.each([
    ['carry a rider four cells a turn', '@1 >> >> >> >> >> >> ..', ['e'], '.. >> >> >> >> @1 >> ..'],
    ['carry a queue together', '@1 @2 >> >> .. ..', ['ee', 'e.'], '.. .. >> @1 @2 ..'],
    ['hold two riders who meet head on', '@1 >> << @2', ['e', 'w'], '.. @1 @2 ..'],
    ['hold two riders bound for one cell', '@1 >> .. << @2', ['e', 'w'], '.. @1 .. @2 ..'],
    ['carry a crate onto a plate', '@1 [] >> >> _a Ga', ['e'], '.. @1 >> >> [] .a'],
    ['wait at a gate, and go on when it opens', '@1 >> Ga .. /a @2', ['e.', '.w'], '.. >> .a @1 @2 ..'],
    ['carry a thrown item', '@1 $$ .. << <<', ['eE'], '.. @1 $$ << <<'],
  ])('%s', (_, map, lines, after) => expect(play(map, ...lines).board).toEqual(rows(after)));

  /** For each ride, the wave of its arrival and all that led to it, but for earlier rides and arrivals by belt. */
  function causesOfRides({ trace }) {
    const isByBelt = ({ job }) => job.by === 'belt';
    return trace.filter(isByBelt).map(({ step, wave, job }) => {
      const causes = explainStep(trace, step).filter((entry) => !isByBelt(entry) && entry.job.kind !== 'ride');
      return `${wave} ${job.piece} to ${job.key}: ${causes.map(({ job }) => `${job.kind}:${job.key}`).join(' ')}`;
    });
  }

  // The waves are rules too: stored games depend on whether a beam or a blast finds a rider.
  it.each([
    ['a step', '@1 >> >> ..', ['e'], ['1 thief1 to d2: arrive:c2', '3 thief1 to e2: arrive:c2']],
    ['a throw', '@1 $$ .. <<', ['eE'], ['3 relic to d2: fly:c2 arrive:e2']],
    ['a throw, and no guard', '@1 $$ .. << ## g> .. .. ..', ['eE'], ['2 relic to d2: fly:c2 arrive:e2']],
    [
      "each rider's own step",
      '@1 >> .. .. << @2',
      ['e', 'w'],
      ['1 thief1 to d2: arrive:c2', '1 thief2 to e2: arrive:f2'],
    ],
    [
      'a throw, and no rider',
      '@1 $$ .. << ## .. << @2',
      ['eE', '.w'],
      ['1 relic to d2: fly:c2', '1 thief2 to g2: arrive:h2'],
    ],
    ['a gate', '@1 >> Ga ## /a @2', ['e.', '.w'], ['4 thief1 to d2: arrive:f2 switch:f2 gate:d2']],
    [
      'a step, and no earlier rider',
      '@1 >> >> >> >> >> .. ## .. << @2',
      ['e.', '.w'],
      ['1 thief2 to j2: arrive:k2', '1 thief1 to h2: '],
    ],
  ])('trace a ride back to %s', (_, map, lines, causes) => expect(causesOfRides(play(map, ...lines))).toEqual(causes));

  it('come to rest on a closed loop, and go on next turn', () => {
    const loop = '@1 >> >> vv\n.. ^^ << <<';
    expect(play(loop, 'e').board).toEqual(rows('.. >> >> vv\n.. ^^ @1 <<'));
    expect(play(loop, 'e.').board).toEqual(rows('.. >> >> @1\n.. ^^ << <<'));
  });
});

describe('fairness', () => {
  // Small and crowded, so that the thieves keep meeting.
  const arena = worldOf(`
    @1 >> vv << @2
    $$ >> .. << ++
    Ta [] _a () Ta
    /a ^^ Ga ^^ X1
    X2 g> .. .. **`).map;
  const maps = fc.oneof(fc.constant(arena), fc.constantFrom(...levels.map(({ map }) => map)));
  const choices = fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 40, maxLength: 40 });

  /** The thief who starts on the drawn `@1` always gets the first choice, whatever their name and number. */
  function outcome(map, seats, byStart, turns) {
    const world = createWorld({ id: 'test', limit: 99, map }, seats, 1);
    for (const picks of turns) {
      if (world.status !== 'playing') break;
      const orders = byStart.map((participantId, index) => {
        const { dizzy } = thievesOf(world).find(({ seat }) => seat === participantId);
        const legal = vault.legalCommands(world, participantId).filter(({ verb }) => verb !== 'step' || !dizzy);
        return { participantId, command: legal[picks[index] % legal.length] };
      });
      playTurn(
        world,
        orders.sort((a, b) => (a.participantId < b.participantId ? -1 : 1)),
      );
    }
    const units = world.units.map((unit) => (unit.kind === 'thief' ? { ...unit, id: '', seat: '' } : unit));
    return { ...world, map: '', units };
  }

  it("confused steps aside, swapping the seats' names or the thieves' numbers changes no outcome", () => {
    fc.assert(
      fc.property(maps, choices, (map, turns) => {
        const expected = outcome(map, ['a', 'b'], ['a', 'b'], turns);
        expect(outcome(map, ['b', 'a'], ['b', 'a'], turns)).toEqual(expected);
        const renumbered = map.replace(/[12]/g, (digit) => 3 - digit);
        expect(outcome(renumbered, ['a', 'b'], ['b', 'a'], turns)).toEqual(expected);
      }),
      { numRuns: 100 },
    );
  });
});
