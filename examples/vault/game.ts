// The whole game as one GameDefinition: what a session, a host, a bot or checkGame is given.
import { createRandom, randomFloat, type GameDefinition, type RandomState } from 'quiesce';
import { COMMANDS, isCommand, type Command } from './commands.js';
import { readConfig, type Config } from './config.js';
import { scoreOf } from './score.js';
import { allowedOf, createWorld, playTurn } from './turn.js';
import { copyView, thievesOf, type View, type World } from './world.js';

export { levels, miswired } from './levels.js';
export type { Command, Config, View, World };

type Rules = GameDefinition<Config | undefined, World, View, Command>;

export const vault: Rules & Required<Pick<Rules, 'seats' | 'defaultCommand' | 'scores' | 'clone'>> = {
  id: 'vault',
  version: '1',
  create(config, seed) {
    const { level, seats } = readConfig(config);
    return createWorld(level, seats, seed);
  },
  seats: seatsOf,
  participants: (world) => (world.status === 'playing' ? seatsOf(world) : []),
  observe: copyView,
  legalCommands: (world, seat) => allowedOf(world, seat, COMMANDS),
  isCommandLegal: (world, seat, command) => isCommand(command) && allowedOf(world, seat, [command]).length > 0,
  resolveTurn(world, intents) {
    playTurn(world, intents);
    return world;
  },
  defaultCommand: () => ({ verb: 'wait' }),
  scores(world) {
    const score = scoreOf(world);
    return Object.fromEntries(seatsOf(world).map((seat) => [seat, score]));
  },
  clone: (world) => withDice(world, { ...world.random }),
};

/** For `mctsBot`: a world that fits what a seat sees. Only the dice are hidden, so it makes some up. */
export function imagine(view: View, _seat: string, random: RandomState): World {
  return withDice(view, createRandom(randomFloat(random)));
}

function withDice(view: View, random: RandomState): World {
  return Object.assign(copyView(view), { random });
}

function seatsOf(world: World): string[] {
  return thievesOf(world).map((thief) => thief.seat);
}
