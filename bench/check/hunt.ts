/** Three ways to hunt for a planted fault. Each counts the calls of `resolveTurn`, up to the first that throws. */
import fc from 'fast-check';
import { assertJsonValue, checkGame, createRandom, GameCheckError, randomInt, randomPick } from 'quiesce';
import type { PlantedGame as Game } from '../../test/corpus/planted.js';

export interface Hunt {
  found: boolean;
  turns: number;
}

const MAX_TURNS = 1000;

export function processorSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Once a turn has thrown, no game can be created, so that no time goes to shrinking. */
function hunt(game: Game, play: (counted: Game) => void): Hunt {
  const result = { found: false, turns: 0 };
  const counted: Game = {
    ...game,
    create(config, seed) {
      if (result.found) throw new Error('the hunt is over');
      return game.create(config, seed);
    },
    resolveTurn(state, intents) {
      if (!result.found) result.turns++;
      try {
        return game.resolveTurn(state, intents);
      } catch (error) {
        result.found = true;
        throw error;
      }
    },
  };
  try {
    play(counted);
  } catch (error) {
    if (!(result.found || error instanceof GameCheckError)) throw error;
    result.found = true;
  }
  return result;
}

/** Its turns include those that it plays again to check them. */
export function byCheckGame(game: Game, seed: number, effort: number = 1): Hunt {
  return hunt(game, (counted) => checkGame(counted, { seed, effort, invariant: game.invariant }));
}

function playTurn(
  game: Game,
  state: unknown,
  choose: (commands: readonly unknown[], place: number) => unknown,
): unknown {
  const intents = game.participants(state).map((participantId, place) => {
    return { participantId, submissionId: '', command: choose(game.legalCommands(state, participantId), place) };
  });
  return game.resolveTurn(state, intents);
}

/** A bare loop. It notices a throw, an empty list, a broken invariant, and a NaN or a hole in a game's last state. */
export function byRandomPlay(game: Game, seed: number, seconds: number): Hunt {
  const random = createRandom(seed);
  const isSound = (counted: Game): boolean => {
    try {
      let state = counted.create(undefined, randomInt(random, 0, 2 ** 40));
      for (let turn = 0; turn < MAX_TURNS && counted.participants(state).length > 0; turn++) {
        state = playTurn(counted, state, (commands) => randomPick(random, commands));
        if (game.invariant?.(state) === false) return false;
      }
      assertJsonValue(state);
      return true;
    } catch {
      return false;
    }
  };
  let found = false;
  const { turns } = hunt(game, (counted) => {
    for (const end = processorSeconds() + seconds; !found && processorSeconds() < end;) found = !isSound(counted);
  });
  return { found, turns };
}

/** A command is a place in each seat's list. No game of the corpus needs more than 400 turns. */
export function byFastCheck(game: Game, milliseconds: number): Hunt {
  return hunt(game, (counted) => {
    type Table = { state: unknown };
    const turn = fc.tuple(fc.nat(999), fc.nat(999)).map((picks): fc.Command<Table, undefined> => ({
      toString: () => picks.join(),
      check: ({ state }) => counted.participants(state).length > 0,
      run(table) {
        table.state = playTurn(counted, table.state, (commands, place) => commands[picks[place]! % commands.length]);
      },
    }));
    const property = fc.property(fc.nat(), fc.commands([turn], { maxCommands: 400, size: 'max' }), (seed, turns) => {
      fc.modelRun(() => ({ model: { state: counted.create(undefined, seed) }, real: undefined }), turns);
    });
    fc.check(property, { seed: 1, numRuns: 1e9, endOnFailure: true, interruptAfterTimeLimit: milliseconds });
  });
}

export function formatHunt({ found, turns }: Hunt): string {
  return `${found ? '' : 'not in '}${turns.toLocaleString('en')}`;
}
