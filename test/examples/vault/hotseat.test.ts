import { execa } from 'execa';
import { mctsBot } from 'quiesce';
import { expect, it } from 'vitest';
import { imagine, vault } from '../../../examples/vault/game.js';
import { Hotseat } from '../../../examples/vault/view/hotseat.js';

function type(hotseat, keys) {
  for (const key of keys.split(' ')) hotseat.press(key);
  return hotseat.screen();
}

it('tells why a key was refused, and spends no turn on it', () => {
  const hotseat = new Hotseat({ seed: 1 });
  expect(type(hotseat, 'up')).toContain('red is stopped by the wall');
  expect(type(hotseat, 'f')).toContain('red: throw which way?');
  expect(type(hotseat, 'd')).toContain('red has nothing to throw');
  expect(type(hotseat, 'x constructor')).toContain('turn 0 of');
  expect(type(hotseat, 'd right')).toContain('red at d2');
});

it('waits for both people, and lets the first change their mind', () => {
  const hotseat = new Hotseat({ seed: 1, blue: 'person' });
  expect(type(hotseat, 's d')).toMatch(/turn 0 of[^]*red is ready/);
  expect(type(hotseat, 'left')).toContain('blue is stopped by the wall; red is ready');
  expect(type(hotseat, 'down')).toMatch(/red at c2[^]*blue at b5[^]*turn 1 of/);
});

it('plays to a win, explains it a page at a time, undoes it and moves on', () => {
  const hotseat = new Hotseat({ seed: 1, level: 'chain' });
  expect(type(hotseat, 's d s w w a w w w s s d f d')).toContain('You got away with it!');
  expect(type(hotseat, '?')).toMatch(/#0 the relic flies east from c4[^]*deferred the fuse of barrel1/);
  expect(hotseat.screen(5).split('\n')).toHaveLength(5);
  hotseat.press('down');
  expect(hotseat.screen(5)).not.toContain('#0');
  expect(type(hotseat, 'x u')).toMatch(/holds the relic[^]*playing/);
  expect(type(hotseat, 'r u')).toContain('turn 0 of');
  expect(type(hotseat, 'n')).toContain('The foyer');
});

it('rolls afresh after a stagger into a wall', () => {
  const hotseat = new Hotseat({ seed: 1 });
  hotseat.world.units[0].dizzy = 99;
  type(hotseat, Array(30).fill('up').join(' '));
  expect(hotseat.world.turn).toBeGreaterThan(0);
  expect(hotseat.world.turn).toBeLessThan(30);
});

it('names the loop on the miswired level, and stays as it was', () => {
  expect(type(new Hotseat({ seed: 1, level: 'miswired' }), 'd d')).toMatch(/red at c2[^]*eye:e5 -> beam:a5/);
});

it('seats a bot who pulls its weight, whatever the seed', () => {
  const blue = mctsBot(vault, { imagine, iterations: 100, maxDepth: 3 });
  function opensGate(seed) {
    const hotseat = new Hotseat({ seed, level: 'chain', blue });
    for (let turn = 0; turn < 8 && hotseat.world.open.length === 0; turn++) hotseat.press('space');
    return hotseat.world.open.length > 0;
  }
  expect([1, 2, 3].map(opensGate)).toEqual([true, true, true]);
});

it('`npm run play` says so when it has no terminal', async () => {
  const run = await execa('tsx', ['examples/vault/play.ts', '--bot'], { preferLocal: true, reject: false });
  expect([run.exitCode, run.stdout, run.stderr]).toEqual([1, '', expect.stringContaining('this needs a terminal')]);
});
