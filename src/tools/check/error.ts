import { BrandedError } from '../../base/brand.js';
import { printable } from '../../base/describe.js';
import type { CollectedIntent } from '../../protocol/game.js';
import type { Replay, TurnRecord } from '../../session/session.js';
import { causeOf, type GameCheckCode, type Violation } from './violation.js';

/** A fault that `checkGame` found. Where something was thrown, that is the `cause`. */
export class GameCheckError extends BrandedError {
  static override readonly brand = 'quiesce.GameCheckError';
  override readonly name = 'GameCheckError';
  readonly code: GameCheckCode;
  /** The seed of the game in `replay`, which need not be the one that `checkGame` was given. */
  readonly seed: number;
  /** The turn that failed or led to the faulty state, from 0. Also 0 if the first state is faulty. */
  readonly revision: number;
  /** Plain JSON that ends with that turn, or has no turns. Pin it with `checkGame(game, { replay })`. */
  readonly replay: Replay;

  constructor(code: GameCheckCode, problem: string, replay: Replay, options?: { cause?: unknown }) {
    const revision = replay.turns.at(-1)?.revision;
    const when = revision === undefined ? 'at the start, before turn 0' : `turn ${revision}`;
    const where = code === 'never_happened' ? '' : `, seed ${replay.seed}, ${when}`;
    super(`${code} in ${JSON.stringify(replay.game)}${where}: ${problem}`, options);
    this.code = code;
    this.seed = replay.seed;
    this.revision = revision ?? 0;
    this.replay = replay;
  }
}

const TURNS_SHOWN = 12;
const SEATS_SHOWN = 4;

/** Shared by the commands of one turn. */
const COMMANDS_LENGTH = 120;

/** The fact, the advice, the last turns that led there, and how to see it again. `given` is the caller's seed. */
export function report(violation: Violation, replay: Replay, given: number): GameCheckError {
  const { seed, turns } = replay;
  const lines = [violation.message];
  if (violation.advice !== undefined) lines.push(violation.advice);
  if (turns.length > TURNS_SHOWN) lines.push("  ... the error's replay has the earlier turns");
  lines.push(...turns.slice(-TURNS_SHOWN).map(describeTurn));
  if (seed !== given) {
    lines.push(
      `Seed ${seed} is this game's; checkGame's was ${given}. To play it again, pass { replay: error.replay }.`,
    );
  }
  return new GameCheckError(violation.code, lines.join('\n'), replay, causeOf(violation));
}

function describeTurn({ revision, amended, interrupt, intents, defaulted, voided }: TurnRecord): string {
  const length = COMMANDS_LENGTH / Math.min(Math.max(1, intents.length), SEATS_SHOWN);
  const describe = ({ participantId, command, timeLeftMs }: CollectedIntent, note: string): string =>
    `${participantId} ${printable(JSON.stringify(command), length)}${note}${timeLeftMs ? ` (${timeLeftMs} ms left)` : ''}`;
  const parts = intents
    .slice(0, SEATS_SHOWN)
    .map((intent) => describe(intent, defaulted?.includes(intent.participantId) ? ' (default)' : ''));
  if (intents.length > SEATS_SHOWN) parts.push(`and ${intents.length - SEATS_SHOWN} more`);
  if (interrupt) parts.unshift(describe(interrupt, ' (interrupt)'));
  if (amended) parts.unshift('amended');
  if (parts.length === 0) parts.push(voided ? 'voided' : 'intents dropped');
  return `  turn ${revision}: ${parts.join(', ')}`;
}
