/** Plays a replay's commands under two sets of rules, turn by turn, to find the first place where they part. */
import { quoteJson } from '../base/describe.js';
import { assertFunction, assertKnownOptions, mustBe } from '../base/guards.js';
import { cloneJson } from '../base/json/clone.js';
import { findDifference } from '../base/json/difference.js';
import { equalJson } from '../base/json/equal.js';
import type { AnyGame, GameDefinition } from '../protocol/game.js';
import {
  amendedState,
  checkDigest,
  checkReplayShape,
  describeFailure,
  followRecord,
  readRecord,
  refereeOf,
} from './replay.js';
import { createState, keepState, readParticipants } from './rules.js';
import type { Amendment, Replay, TurnRecord } from './session.js';
import { checkSameGame, checkSameId } from './stored.js';

/** The first turn that new rules play otherwise. */
export interface ReplayDifference {
  /** That of the turn; 0 for another first state, and the number of turns if others act after the last. */
  revision: number;
  reason: string;
  /** Where the states differ, if they do: `state.units[0].hp`. */
  path?: string;
}

/** What `diffReplay` may be told. */
export interface DiffReplayOptions<Before, After> {
  /** Turns a state of the old rules into one of the new, as for `host.amend`. It may mutate. */
  state?: ((state: Before) => After) | undefined;
}

/** The turns from the start of the game, or from an amendment, until the next amendment. */
interface Stretch {
  amended: Amendment | undefined;
  turns: TurnRecord[];
}

/** A state under the old rules, with who acts in it, and the record that led to it unless it starts a stretch. */
interface Reached {
  state: unknown;
  acting: string[];
  turn: TurnRecord | undefined;
}

/**
 * `undefined` if `after` plays the replay just as `before` does. It looks at the turns that were played under `before`'s
 * version, and ignores `after`'s version. Throws if `before` cannot play them, or does not give the recorded digests.
 */
export function diffReplay<Before, After>(
  replay: Replay,
  before: GameDefinition<never, Before, unknown, unknown>,
  after: GameDefinition<never, After, unknown, unknown>,
  options?: DiffReplayOptions<NoInfer<Before>, NoInfer<After>>,
): ReplayDifference | undefined;
export function diffReplay(
  replay: Replay,
  before: AnyGame,
  after: AnyGame,
  options: DiffReplayOptions<unknown, unknown> = {},
): ReplayDifference | undefined {
  assertKnownOptions(options, 'diffReplay', ['state']);
  if (options.state !== undefined) assertFunction(options.state, 'state');
  for (const [name, game] of Object.entries({ before, after })) {
    if (typeof game?.resolveTurn !== 'function') throw new TypeError(mustBe(name, 'one version of a game', game));
  }
  checkReplayShape(replay);
  for (const stretch of stretchesOf(replay, before)) {
    const difference = diffStretch(replay, stretch, before, after, options.state);
    if (difference !== undefined) return difference;
  }
  return undefined;
}

/** Those that were played under the game's version. Throws if there are none. */
function stretchesOf(replay: Replay, game: AnyGame): Stretch[] {
  const all: Stretch[] = [{ amended: undefined, turns: [] }];
  for (const [revision, turn] of replay.turns.entries()) {
    const intents = readRecord(turn, revision);
    if (turn.amended === undefined) all.at(-1)!.turns.push(turn);
    // What is left of the record is the batch that resolved with it, or else a revision that changes no state.
    else
      all.push({
        amended: turn.amended,
        turns: [{ revision, intents, dropped: [], ...(turn.digest !== undefined && { digest: turn.digest }) }],
      });
  }
  const own = all.filter(({ amended }) => (amended ?? replay).version === game.version);
  checkSameId(game, replay, 'replay');
  if (own.length === 0) checkSameGame(game, replay, 'replay');
  return own;
}

function diffStretch(
  replay: Replay,
  stretch: Stretch,
  before: AnyGame,
  after: AnyGame,
  convert: ((state: unknown) => unknown) | undefined,
): ReplayDifference | undefined {
  const referee = refereeOf(after);
  let revision = stretch.turns[0]?.revision ?? 0;
  let state: unknown;
  for (const { state: old, acting, turn } of playStretch(replay, stretch, before)) {
    try {
      const expected = keepState(convert ? convert(cloneJson(old)) : old, 'state');
      if (turn !== undefined) state = followRecord(after, state, turn, referee);
      else state = stretch.amended ? expected : createState(after, replay.config, replay.seed);
      const difference = findDifference(state, expected, 'state');
      if (difference !== undefined) return { revision, reason: difference.text, path: difference.path };
      // Otherwise the new rules go on from their own state, whose keys may be in another order.
      if (convert) state = expected;

      if (turn !== undefined) revision++;
      const nowActing = readParticipants(after, cloneJson(state), undefined);
      if (equalJson(nowActing, acting)) continue;
      return { revision, reason: `others act: the game awaits ${quoteJson(nowActing)}, not ${quoteJson(acting)}` };
    } catch (error) {
      return { revision, reason: describeFailure(error) };
    }
  }
  return undefined;
}

function* playStretch(
  { config, seed, turns: [first] }: Replay,
  { amended, turns }: Stretch,
  game: AnyGame,
): Generator<Reached> {
  const referee = refereeOf(game);
  let state: unknown;
  for (const turn of [undefined, ...turns]) {
    try {
      if (turn !== undefined) state = followRecord(game, state, turn, referee);
      else state = amended ? amendedState(amended) : createState(game, config, seed);
      checkDigest(state, turn ? turn.digest : amended ? undefined : first?.firstDigest);
      yield { state, acting: readParticipants(game, cloneJson(state), undefined), turn };
    } catch (cause) {
      const revision = (turn ?? turns[0])?.revision ?? 0;
      throw new Error(`the old rules cannot play revision ${revision}: ${describeFailure(cause)}`, { cause });
    }
  }
}
