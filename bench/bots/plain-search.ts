import type { GameDefinition } from 'quiesce';

interface Reached<State, Command> {
  state: State;
  before?: Reached<State, Command>;
  command?: Command;
}

/**
 * Breadth-first search as anyone would write it for one seat: a set of JSON texts, the game's own `clone`, and a link
 * back from each state. It stops as `solve` does, and returns how many states it saw.
 */
export function searchPlainly<Config, State, Command>(
  game: GameDefinition<Config, State, unknown, Command>,
  { config, goal, key = (state) => state, maxStates }: Puzzle<Config, State>,
): number {
  const first = game.create(structuredClone(config), 1);
  const seen = new Set([JSON.stringify(key(first))]);
  if (goal(first)) return 1;
  for (let layer: Reached<State, Command>[] = [{ state: first }]; layer.length > 0;) {
    const next = [];
    for (const before of layer) {
      const [participantId] = game.participants(before.state);
      if (participantId === undefined) continue;
      for (const command of game.legalCommands(before.state, participantId)) {
        const state = game.resolveTurn(game.clone!(before.state), [{ participantId, submissionId: '', command }]);
        const text = JSON.stringify(key(state));
        if (seen.has(text)) continue;
        if (seen.size === maxStates) return seen.size;
        seen.add(text);
        if (goal(state)) return seen.size;
        next.push({ state, before, command });
      }
    }
    layer = next;
  }
  return seen.size;
}

export interface Puzzle<Config, State> {
  config: Config;
  goal: (state: State) => boolean;
  key?: (state: State) => unknown;
  maxStates: number;
}
