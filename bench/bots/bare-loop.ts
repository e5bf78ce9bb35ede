import type { CollectedIntent, GameDefinition } from 'quiesce';

/** The least that plays a random game: no seeded bots, no copies and no checks. Returns the number of turns. */
export function playBare<Config, State, Command>(
  game: GameDefinition<Config, State, unknown, Command>,
  config: Config,
  seed: number,
): number {
  let state = game.create(config, seed);
  for (let turns = 0; ; turns++) {
    const seats = game.participants(state);
    if (seats.length === 0) return turns;
    const intents = new Array<CollectedIntent<Command>>(seats.length);
    for (let place = 0; place < seats.length; place++) {
      const participantId = seats[place]!;
      const commands = game.legalCommands(state, participantId);
      intents[place] = {
        participantId,
        submissionId: '',
        command: commands[Math.floor(Math.random() * commands.length)]!,
      };
    }
    state = game.resolveTurn(state, intents);
  }
}
