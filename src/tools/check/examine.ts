/** The thorough pass. The game goes through the session's own step, saved and reloaded at every turn, under every law. */
import { cloneJson } from '../../base/json/clone.js';
import { followRecord } from '../../session/replay.js';
import type { Session } from '../../session/session.js';
import { checkState, step } from '../../session/step.js';
import { drawSample, expectUnchanged, type Moment, readWholeMoment, SAMPLES_PER_STATE } from './moment.js';
import { checkBorrowed, checkClone, checkUnsaved, copyWithLinks, playInMemory, startInMemory } from './in-memory.js';
import { firstSession, hasFailed, type Pass, play, playHosted, type Playthrough, sessionAfter } from './play.js';
import { type Player, playExactly } from './players.js';
import { checkRepeatable, checkSecondGame } from './repeat.js';
import { checkSecretsAreKept, checkSeedIsHidden } from './secrets.js';
import type { Subject } from './subject.js';
import { Prober } from './unlisted.js';

/** How often each law is tried at a state. A closer look begins with the same draws, so it finds all that the usual one does. */
const USUAL = { repeats: 0, samples: 2, secrets: 1, probes: 3 };

/** For a game that is suspected, or pinned. */
export const CLOSE = { repeats: 8, samples: SAMPLES_PER_STATE, secrets: 8, probes: 200 };

/** A second game is compared with this many of the first one's moments, and with its last state. */
const MOMENTS_KEPT = 100;

/** It stops early if the budget runs out. */
export function examine(subject: Subject, from: number | Session, player: Player, tries = USUAL): Playthrough {
  const { game, conditions, secrets, ignore, budget } = subject;
  const read = (reach: () => Session): Moment =>
    checkRepeatable(subject, tries.repeats, () => {
      const session = reach();
      return readWholeMoment(game, session, () => cloneJson(session.state));
    });
  const prober = game.sampleCommand || ignore.includes('illegal_accepted') ? undefined : new Prober(subject);
  const earlyMoments: Moment[] = [];
  let unsaved: unknown;
  let cheat: Partial<Playthrough> | undefined;
  const pass: Pass = {
    start() {
      const moment = read(() =>
        typeof from === 'number' ? firstSession(subject, from) : checkState(game, from).session,
      );
      unsaved = copyWithLinks(checkUnsaved(game, moment, () => startInMemory(subject, from)));
      return moment;
    },
    step(before, turn) {
      const moment = read(() => {
        const next = sessionAfter(before, turn, followRecord(game, cloneJson(before.state), turn));
        return turn.voided ? next : step(game, next, turn).session;
      });
      unsaved = checkUnsaved(game, moment, () => playInMemory(game, unsaved, turn));
      if (!turn.interrupt) checkBorrowed(game, before.state, turn.intents, moment.state);
      if (game.clone) checkClone(game, before.state, turn, moment.state);
      return moment;
    },
    check(moment) {
      if (earlyMoments.length < MOMENTS_KEPT) earlyMoments.push(moment);
      conditions.checkApart(moment.state);
      if (moment.participants.length === 0) return;
      if (!ignore.includes('leaks_seed')) checkSeedIsHidden(moment);
      if (secrets) checkSecretsAreKept(subject, secrets, moment, tries.secrets);
      if (game.sampleCommand) checkSamples(subject, moment, tries.samples);
      const violation = cheat ? undefined : prober?.probe(moment, tries.probes);
      if (violation) cheat = { violation, last: moment };
    },
  };
  const played = play(from, (moment) => (budget.isSpent ? undefined : player(moment)), pass);
  played.violation ??= checkSecondGame(subject, from, played, earlyMoments);
  if (played.violation || !cheat?.last) return played;
  // Judged last: where another law is broken, two states may differ for that reason.
  const { revision } = cheat.last;
  return { ...played, ...cheat, turns: played.turns.filter((turn) => turn.revision < revision) };
}

/** Plays quickly, and examines that game if it read `Math.random` or the clock as others do not. */
export function examineIfAmbient(subject: Subject, from: number | Session, quickly: () => Playthrough): Playthrough {
  const { reads } = subject.ambient;
  const quick = quickly();
  if (hasFailed(quick) || !subject.ambient.isSuspectSince(reads)) return quick;
  const examined = examine(subject, from, playExactly(subject.game, quick.turns));
  return hasFailed(examined) ? examined : quick;
}

/** Plays as a host would, and again in memory. */
export function playTwice(subject: Subject, from: number | Moment, player: Player): Playthrough {
  return examineIfAmbient(subject, from, () => {
    const played = playHosted(subject, from, player);
    played.violation ??= checkSecondGame(subject, from, played);
    return played;
  });
}

/** Each sample is legal, and drawing it changes nothing. */
function checkSamples({ game, budget }: Subject, moment: Moment, count: number): void {
  const working = { ...moment, state: cloneJson(moment.state) };
  for (const seat of moment.participants) {
    for (let number = 0; number < count; number++) drawSample(game, working, seat, number);
    budget.spend(10 * count);
  }
  expectUnchanged(working.state, moment.state, 'sampleCommand');
}
