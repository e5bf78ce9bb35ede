import { printable, quoteJson } from '../../base/describe.js';
import type { CollectedIntent } from '../../protocol/game.js';
import { createReplay } from '../../session/replay.js';
import type { TurnRecord } from '../../session/session.js';
import { GameCheckError } from './error.js';
import type { FailedTrial, Subject } from './trial.js';
import { causeOf } from './violation.js';

const TURNS_SHOWN = 12;
const SEATS_SHOWN = 6;
const LINE_LENGTH = 140;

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
  const describe = ({ participantId, command, timeLeftMs }: CollectedIntent, note: string): string =>
    `${participantId} ${quoteJson(command)}${note}${timeLeftMs ? ` (${timeLeftMs} ms left)` : ''}`;
  const parts = intents
    .slice(0, SEATS_SHOWN)
    .map((intent) => describe(intent, defaulted?.includes(intent.participantId) ? ' (default)' : ''));
  if (intents.length > SEATS_SHOWN) parts.push(`and ${intents.length - SEATS_SHOWN} more`);
  if (interrupt) parts.unshift(describe(interrupt, ' (interrupt)'));
  if (parts.length === 0) parts.push(voided ? 'voided' : 'intents dropped');
  return `  turn ${revision}: ${printable(parts.join(', '), LINE_LENGTH)}`;
}
