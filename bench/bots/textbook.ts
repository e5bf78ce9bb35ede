import { type Bot, type GameDefinition, shuffle } from 'quiesce';

const WIN = 1e9;

/** Alpha-beta as a textbook has it, deepened turn by turn, with the last pass's best command tried first. */
export function textbookBot<State, Command>(
  game: GameDefinition<undefined, State, State, Command>,
  evaluate: (state: State, seat: string) => number,
  { depth: maxDepth = 64, timeMs = Infinity }: { depth?: number; timeMs?: number },
): Bot<State, Command> {
  return ({ observation, legalCommands, participantId: own, random }) => {
    const deadline = performance.now() + timeMs;
    let isLate = false;
    const after = (state: State, participantId: string, command: Command): State =>
      game.resolveTurn(game.clone!(state), [{ participantId, submissionId: '', command }]);

    function search(state: State, depth: number, alpha: number, beta: number): number {
      const [seat] = game.participants(state);
      if (seat === undefined) return WIN * game.scores!(state)[own]!;
      if (depth === 0) return evaluate(state, own);
      isLate = timeMs < Infinity && performance.now() >= deadline;
      for (const command of game.legalCommands(state, seat)) {
        if (alpha >= beta || isLate) break;
        const value = search(after(state, seat, command), depth - 1, alpha, beta);
        if (seat === own) alpha = Math.max(alpha, value);
        else beta = Math.min(beta, value);
      }
      return seat === own ? alpha : beta;
    }

    let commands = shuffle(random, legalCommands);
    for (let depth = 0; depth < maxDepth && commands.length > 1; depth++) {
      let best = commands[0] as Command;
      let alpha = -Infinity;
      for (const command of commands) {
        const value = search(after(observation, own, command), depth, alpha, Infinity);
        if (value > alpha) [best, alpha] = [command, value];
      }
      if (isLate) break;
      commands = [best, ...commands.filter((command) => command !== best)];
    }
    return commands[0] as Command;
  };
}
