/** Follows a game that the shrinker has edited, as well as it can. */
import { equalJson, includesJson } from '../../base/json/equal.js';
import { playersRandom } from '../../mechanics/random/streams.js';
import type { AnyGame, CollectedIntent } from '../../protocol/game.js';
import { objectionTo } from '../../session/rules.js';
import type { TurnRecord } from '../../session/session.js';
import { type Moment, viewOf } from './moment.js';
import { batchOf, interruptsOf, playAtRandom, type Player, TIMES_OUT } from './players.js';
import type { Subject } from './subject.js';

/** A turn to imitate, or the seed of a random one. */
export type TurnOrSeed = TurnRecord | number;

/** A command may pass to another seat, and one that is no longer on offer gives way to the first that is. */
export function playLoosely(subject: Subject, script: readonly TurnOrSeed[]): Player {
  let next = 0;
  return (moment) => {
    const line = script[next++];
    if (typeof line === 'number') return playAtRandom(subject, playersRandom(line))(moment);
    return line && imitate(subject.game, moment, line);
  };
}

function imitate(game: AnyGame, moment: Moment, { interrupt, intents, defaulted }: TurnRecord): TurnRecord | undefined {
  const timeLeft = ({ timeLeftMs }: CollectedIntent): number | undefined =>
    timeLeftMs === undefined || moment.timeoutMs === undefined ? undefined : Math.min(timeLeftMs, moment.timeoutMs);
  if (interrupt) {
    return interruptsOf(moment, timeLeft(interrupt)).find(
      (turn) =>
        turn.interrupt!.participantId === interrupt.participantId &&
        equalJson(turn.interrupt!.command, interrupt.command),
    );
  }
  const models = moment.participants.map(
    (seat, place) => intents.find(({ participantId }) => participantId === seat) ?? intents[place % intents.length]!,
  );
  const commands = moment.participants.map((seat, place) => {
    const { participantId, command } = models[place]!;
    if (defaulted?.includes(participantId)) return TIMES_OUT;
    const listed = viewOf(moment, seat).legalCommands;
    const isLegal =
      includesJson(listed, command) || (game.sampleCommand && !objectionTo(game, moment.state, seat, command));
    return isLegal ? command : listed[0];
  });
  if (commands.includes(undefined)) return undefined;
  return batchOf(game, moment, commands, (place) => timeLeft(models[place]!));
}
