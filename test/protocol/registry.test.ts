import { GameRegistry } from 'quiesce';
import { expect, it } from 'vitest';

const registryOf = (...pairs) => {
  const registry = new GameRegistry();
  for (const [id, version] of pairs) registry.register({ id, version });
  return registry;
};

it('returns the registered object, and never guesses a version', () => {
  const registry = registryOf(['chess', '2']);
  const game = { id: 'chess', version: '1' };
  registry.register(game);
  expect(registry.get('chess', '1')).toBe(game);
  expect([registry.get('chess', '3'), registry.get('chess'), registry.get('go', '1')]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(new GameRegistry().list()).toEqual([]);
});

it('lists pairs in lexical order, whatever characters they hold', () => {
  const registry = registryOf(['a@b', '1'], ['a', 'b@1'], ['a', '2'], ['a', '10'], ['__proto__', '1'], ['Z', '1']);
  expect(registry.list().map(({ id, version }) => `${id} ${version}`)).toEqual([
    'Z 1',
    '__proto__ 1',
    'a 10',
    'a 2',
    'a b@1',
    'a@b 1',
  ]);
});

it('refuses a taken pair and a blank or missing name', () => {
  expect(() => registryOf(['a', '1'], ['a', '1'])).toThrow('game already registered: "a" version "1"');
  expect(() => registryOf([' ', '1'])).toThrow('game.id must be a non-blank string, but is " "');
  expect(() => registryOf(['a', 1])).toThrow('game.version must be a non-blank string, but is 1');
});

it.each(['seats', 'sampleCommand', 'whyIllegal', 'defaultCommand', 'timeoutMs', 'scores', 'clone', 'observe'])(
  'refuses a game whose %s is no function',
  (name) => {
    const register = (rule) => new GameRegistry().register({ id: 'a', version: '1', [name]: rule });
    expect(() => register(1)).toThrow(`game.${name} must be a function, but is 1`);
    expect(() => register(null)).toThrow(`game.${name} must be a function, but is null`);
    register(undefined);
  },
);
