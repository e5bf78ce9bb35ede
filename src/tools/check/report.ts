import { printable } from '../../base/describe.js';
import type { CollectedIntent } from '../../protocol/game.js';
import { createReplay } from '../../session/replay.js';
import type { TurnRecord } from '../../session/session.js';
import { GameCheckError } from './error.js';
import type { FailedTrial, Subject } from './trial.js';
import { causeOf } from './violation.js';

const TURNS_SHOWN = 12;
const SEATS_SHOWN = 4;

/** Shared by the commands of one turn. */
const COMMANDS_LENGTH = 120;

/** The fact, the advice, and the last turns that led there. */
export function report({ game, config }: Subject, { seed, turns, violation }: FailedTrial): GameCheckError {
  const replay = createReplay({ game: game.id, version: game.version, config, seed }, turns);
  const lines = [violation.message];
  if (violation.advice !== undefined) lines.push(violation.advice);
  if (turns.length > TURNS_SHOWN) lines.push("  ... the error's replay has the earlier turns");
  lines.push(...turns.slice(-TURNS_SHOWN).map(describeTurn));
  return new GameCheckError(violation.code, lines.join('\n'), replay, causeOf(violation));
}

function describeTurn({ revision, interrupt, intents, defaulted, voided }: TurnRecord): string {
  const length = COMMANDS_LENGTH / Math.min(Math.max(1, intents.length), SEATS_SHOWN);
  const describe = ({ participantId, command, timeLeftMs }: CollectedIntent, note: string): string =>
    `${participantId} ${printable(JSON.stringify(command), length)}${note}${timeLeftMs ? ` (${timeLeftMs} ms left)` : ''}`;
  const parts = intents
    .slice(0, SEATS_SHOWN)
    .map((intent) => describe(intent, defaulted?.includes(intent.participantId) ? ' (default)' : ''));
  if (intents.length > SEATS_SHOWN) parts.push(`and ${intents.length - SEATS_SHOWN} more`);
  if (interrupt) parts.unshift(describe(interrupt, ' (interrupt)'));
  if (parts.length === 0) parts.push(voided ? 'voided' : 'intents dropped');
  return `  turn ${revision}: ${parts.join(', ')}`;
}
