import {
  type CollectedIntent,
  type CommandSubmission,
  type GameDefinition,
  GameRegistry,
  type JsonPrimitive,
  type JsonValue,
  type ProtocolExtensions,
} from 'quiesce';
import { expectTypeOf, it } from 'vitest';

type Game = GameDefinition<undefined, { gold: number }, number, 'dig'>;
declare const game: Game;

it('infers the state for a member that is added while registering', () => {
  new GameRegistry().register({
    ...game,
    defaultCommand(state) {
      expectTypeOf(state).toEqualTypeOf<{ gold: number }>();
      return 'dig' as const;
    },
  });
  new GameRegistry().register({ ...game, defaultCommand: (state) => (state.gold > 0 ? 'dig' : 'dig') });
});

it('gives a registered game the types that are asked for', () => {
  const found = new GameRegistry().get<undefined, { gold: number }, number, 'dig'>('mine', '1');
  expectTypeOf(found).toEqualTypeOf<Game | undefined>();
});

it('lets a game annotate its intents with its own seats', () => {
  const seated: Game = {
    ...game,
    resolveTurn(state, intents: readonly CollectedIntent<'dig', 'east' | 'west'>[]) {
      expectTypeOf(intents[0]!.participantId).toEqualTypeOf<'east' | 'west'>();
      return state;
    },
  };
  new GameRegistry().register(seated);
});

it('names the parts of a message', () => {
  expectTypeOf<JsonPrimitive>().toEqualTypeOf<Exclude<JsonValue, object>>();
  expectTypeOf<CommandSubmission['extensions']>().toEqualTypeOf<ProtocolExtensions | undefined>();
});
