import { printable } from '../../base/describe.js';
import type { CollectedIntent } from '../../protocol/game.js';
import type { Replay, TurnRecord } from '../../session/session.js';
import { GameCheckError } from './error.js';
import { causeOf, type Violation } from './violation.js';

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
