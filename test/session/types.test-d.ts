import {
  amendSession,
  collectIntent,
  createHost,
  createIntentWindow,
  createSubmission,
  diffReplay,
  type GameDefinition,
  GameRegistry,
  IntentCollector,
  readSession,
  type SessionResult,
  startSession,
  submitToSession,
  verifyReplay,
  createReplay,
} from 'quiesce';
import { expectTypeOf, it } from 'vitest';

interface State {
  total: number;
}
interface View {
  shown: number;
}
type Move = { verb: 'wait' } | { verb: 'go'; path: number[] };
declare const game: GameDefinition<{ size: number }, State, View, Move>;
declare const plain: GameDefinition<undefined, State, View, Move>;

it("carries the game's types through a session", () => {
  const session = startSession(game, { sessionId: 's', config: { size: 3 }, seed: 1 });
  const view = readSession(game, session, 'a');
  const outcome = submitToSession(game, session, createSubmission(view, 'a', '1', { verb: 'go', path: [1] }));
  expectTypeOf(view.turn).toEqualTypeOf<View>();
  expectTypeOf(view.extensions.session.legalCommands).toEqualTypeOf<Move[] | undefined>();
  expectTypeOf(outcome.session).toEqualTypeOf(session);
  const verdict = verifyReplay(game, createReplay(session, []));
  if (verdict.ok) expectTypeOf(verdict.state).toEqualTypeOf<State>();

  // @ts-expect-error not a move of this game
  submitToSession(game, session, createSubmission(view, 'a', '1', { verb: 'fly' }));
  // @ts-expect-error this game needs a config
  startSession(game, { sessionId: 's', seed: 1 });
  startSession(plain, { sessionId: 's', seed: 1 });
});

it('narrows the status by yourTurn, and types what is sent out of turn', () => {
  const status = readSession(plain, startSession(plain, { sessionId: 's', seed: 1 }), 'a').extensions.session;
  if (status.yourTurn) expectTypeOf(status.legalCommands).toEqualTypeOf<Move[]>();
  expectTypeOf(status.legalInterrupts).toEqualTypeOf<Move[] | undefined>();
  expectTypeOf(status.receipt?.command).toEqualTypeOf<Move | undefined>();
});

it('carries the command type through a window', () => {
  const window = createIntentWindow<Move>('s', 0, ['a']);
  const pure = collectIntent(window, createSubmission(window, 'a', '1', { verb: 'go', path: [1] }));
  if (pure.status === 'ready') expectTypeOf(pure.intents[0]!.command).toEqualTypeOf<Move>();
  const kept = new IntentCollector(window).submit(createSubmission(window, 'a', '1', { verb: 'wait' }));
  if (kept.status === 'ready') expectTypeOf(kept.intents[0]!.command).toEqualTypeOf<Move>();
  // @ts-expect-error not a move of this window
  collectIntent(window, createSubmission(window, 'a', '1', { verb: 'fly' }));
});

it('hosts any game, and types a seat on request', async () => {
  const registry = new GameRegistry();
  registry.register(game);
  expectTypeOf((await createHost({ registry }).seat<View, Move>('s', 'a').read()).turn).toEqualTypeOf<View>();
});

it('orders type arguments as observation, command, legal command', () => {
  const status = ({} as SessionResult<View, Move, 'any move'>).extensions.session;
  expectTypeOf(status.legalCommands).toEqualTypeOf<'any move'[] | undefined>();
  expectTypeOf(status.draft?.command).toEqualTypeOf<Move | undefined>();
});

it('carries a state from the old rules to the new', () => {
  const renamed = {} as GameDefinition<{ size: number }, { sum: number }, View, Move>;
  const session = startSession(game, { sessionId: 's', config: { size: 3 }, seed: 1 });
  const amended = amendSession(renamed, session, { sum: session.state.total });
  expectTypeOf(amended.session.state).toEqualTypeOf<{ sum: number }>();
  // @ts-expect-error a state of the old rules
  amendSession(renamed, session, session.state);

  const replay = createReplay(amended.session, [amended.turn]);
  diffReplay(replay, game, renamed, { state: ({ total }) => ({ sum: total }) });
  // @ts-expect-error not converted
  diffReplay(replay, game, renamed, { state: (state) => state });
  expectTypeOf(verifyReplay(new GameRegistry(), replay).ok).toEqualTypeOf<boolean>();
});
