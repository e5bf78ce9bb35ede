/** The seat's `watch` is the only source of decisions, and goes on while the agent thinks, to withdraw one that has passed. */
import { describeError } from '../base/describe.js';
import { assertFunction, assertKnownOptions } from '../base/guards.js';
import { randomId } from '../base/random-id.js';
import { onAbort, type Signal } from '../base/signal.js';
import { TurnClient, type TurnClientOptions } from '../hosting/client/client.js';
import { fieldsOf } from '../hosting/client/refusal.js';
import type { Transport } from '../hosting/client/transport.js';
import { statusOf } from '../hosting/client/views.js';
import { createRandom } from '../mechanics/random/seed.js';
import type { SessionResult } from '../session/view.js';
import type { AnyCommand } from '../tools/bots/bot.js';
import { withoutInterrupts } from '../tools/direct/calls.js';
import { type Agent, ATTEMPT_OPTIONS, type AttemptOptions, readPatience } from './agent.js';
import { Player, type Question, remember, type Ruling } from './player.js';

/** How `playSeat` treats its agent, and whom it tells of a lost line. */
export type PlaySeatOptions<Observation = unknown, Command = unknown> = AttemptOptions<Observation, Command> &
  Pick<TurnClientOptions, 'onConnection'>;

/** The codes that blame the answer, and those that say only that it came too late. Any other error ends the call. */
const REFUSED: readonly unknown[] = ['illegal_command', 'invalid_submission', 'too_large', 'resolution_failed'];
const OVERTAKEN: readonly unknown[] = ['stale_turn', 'conflicting_intent', 'not_your_turn', 'game_over'];

/**
 * Lets an agent play one seat of a hosted game from wherever that stands, and resolves with the seat's last view. It
 * retries lost replies without limit, and plays an answer only on the revision that it was chosen for.
 *
 * @example
 * await playSeat(httpTransport({ baseUrl, sessionId, participantId, token }), agent, { timeMs: 30_000 });
 */
export function playSeat<Observation, Command extends AnyCommand>(
  transport: Transport<Observation, Command>,
  agent: NoInfer<Agent<Observation, Command>>,
  options?: NoInfer<PlaySeatOptions<Observation, Command>>,
): Promise<SessionResult<Observation, Command>>;
export async function playSeat(
  transport: Transport,
  agent: Agent,
  options: PlaySeatOptions = {},
): Promise<SessionResult> {
  assertKnownOptions(options, 'playSeat', [...ATTEMPT_OPTIONS, 'onConnection']);
  const client = new TurnClient(transport, { retries: Infinity, onConnection: options.onConnection });
  assertFunction(agent, 'playSeat agent');
  const patience = readPatience(options, 'playSeat');
  const { signal } = options;
  const history: unknown[] = [];
  const place = {
    participantId: transport.participantId,
    title: 'the agent',
    history,
    random: createRandom(randomId()),
  };
  let player: Player | undefined;
  let last: SessionResult | undefined;
  /** This revision's decision, once it has begun. A failure of it ends the watch. */
  let deciding: Promise<void> | undefined;

  const end = new AbortController();
  const ignoreSignal = onAbort(signal, (reason) => end.abort(reason));
  try {
    for await (const view of client.watch({ from: 0, signal: end.signal })) {
      const status = statusOf(view);
      if (status === undefined) throw new TypeError('playSeat needs extensions.session, which this host does not send');
      const hasMovedOn = last !== undefined && view.revision !== last.revision;
      if (hasMovedOn || !status.yourTurn) player?.withdraw();
      if (hasMovedOn) {
        await deciding;
        end.signal.throwIfAborted();
        deciding = undefined;
        history.push(remember(last!.turn, history.at(-1)));
      }
      last = view;
      if (!status.yourTurn) continue;
      player ??= new Player(agent, { ...place, sessionId: view.sessionId }, patience);
      deciding ??= player.decide(questionOf(client, view, end.signal)).catch((error: unknown) => end.abort(error));
    }
    return last!;
  } finally {
    ignoreSignal();
    end.abort();
    player?.withdraw();
    await deciding;
  }
}

function questionOf(client: TurnClient, view: SessionResult, signal: Signal): Question {
  const { legalCommands = [], legalInterrupts = [] } = view.extensions.session;
  return {
    revision: view.revision,
    observation: view.turn,
    legalCommands: withoutInterrupts(legalCommands, legalInterrupts),
    legalInterrupts,
    async play(command): Promise<Ruling> {
      try {
        await client.submit(command, view, { signal });
        return { outcome: 'played' };
      } catch (error) {
        const { code } = fieldsOf(error);
        if (REFUSED.includes(code)) return { outcome: 'refused', reason: describeError(error) };
        if (OVERTAKEN.includes(code)) return { outcome: 'overtaken' };
        throw error;
      }
    },
  };
}
