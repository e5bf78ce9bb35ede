/** What is kept of each game of a comparison, and reading that back. */
import { describePath, quoteJson } from '../base/describe.js';
import { assertArray, assertRecord, assertText, checkCount, mustBe } from '../base/guards.js';
import type { AnyGame } from '../protocol/game.js';
import type { Replay } from '../session/session.js';
import { verifyReplay } from '../session/verify-replay.js';
import type { Pairing } from '../tools/bots/tournament.js';

/** One game of a comparison, as plain JSON. */
export interface GameRecord<Command = unknown, Config = unknown> {
  /** A digest of the game's id and version, the agents' names, `config`, `seed`, `maxTurns`, `tries` and `timeMs`. */
  comparison: string;
  /** The game's place in the comparison, from 0. */
  index: number;
  sessionId: string;
  /** The agent's name, by seat. */
  seating: Record<string, string>;
  replay: Replay<Command, Config>;
  /** By seat. */
  scores: Record<string, number>;
  /** False if `maxTurns` stopped it. */
  over: boolean;
  /** By the agent's name. */
  counts: Record<string, AgentCounts>;
}

/** How often an agent was asked, and what went wrong. */
export interface AgentCounts {
  decisions: number;
  /** Attempts that were illegal or not JSON. */
  refused: number;
  /** Attempts that outlasted `timeMs`. */
  late: number;
  threw: number;
  /** The decisions that `fallback` made for it. */
  fallbacks: number;
}

export const noCounts = (): AgentCounts => ({ decisions: 0, refused: 0, late: 0, threw: 0, fallbacks: 0 });

export const COUNTS = ['decisions', 'refused', 'late', 'threw', 'fallbacks'] as const;

/** By index. Each is checked before any game is played, since games may be costly. */
export function readPlayed(game: AnyGame, played: readonly GameRecord[], comparison: string): Map<number, GameRecord> {
  assertArray(played, 'compareAgents played');
  const records = new Map<number, GameRecord>();
  for (const [place, record] of played.entries()) {
    const at = (...path: string[]): string => describePath('compareAgents played', [place, ...path]);
    assertRecord(record, at());
    assertText(record.comparison, at('comparison'));
    if (record.comparison !== comparison) {
      throw new Error(
        `${at()} is of another comparison; the game and its version, the agents' names, config, seed, maxTurns, tries and timeMs must stay the same`,
      );
    }
    checkCount(record.index, at('index'));
    if (typeof record.over !== 'boolean') throw new TypeError(mustBe(at('over'), 'a boolean', record.over));
    assertRecord(record.seating, at('seating'));
    for (const [seat, name] of Object.entries(record.seating)) {
      const score = record.scores?.[seat];
      if (!Number.isFinite(score)) throw new TypeError(mustBe(at('scores', seat), 'a finite number', score));
      for (const field of COUNTS) {
        checkCount(record.counts?.[name]?.[field], at('counts', name, field));
      }
    }
    if (records.has(record.index)) continue;
    checkSameRules(game, record, at());
    records.set(record.index, record);
  }
  return records;
}

/** Rules that were edited without a new version would have their games averaged with the old ones. */
function checkSameRules(game: AnyGame, { replay, scores }: GameRecord, label: string): void {
  const verdict = verifyReplay(game, replay);
  if (!verdict.ok) throw new Error(`${label}.replay does not verify under the present rules: ${verdict.reason}`);
  const present = game.scores!(verdict.state);
  if (Object.keys(scores).every((seat) => scores[seat] === present[seat])) return;
  throw new Error(
    `${label} was played under other rules: they now score it ${quoteJson(present)}, not ${quoteJson(scores)}`,
  );
}

export function checkSeating(record: GameRecord, { index, seats, names }: Pairing): GameRecord {
  if (seats.every((seat, place) => record.seating[seat] === names[place])) return record;
  throw new Error(`the record of game ${index} in compareAgents played has another seating than that game`);
}
