/** The thorough pass. The game goes through the session's own step, saved and reloaded at every turn, under every law. */
import { cloneJson } from '../../base/json/clone.js';
import { followRecord } from '../../session/replay.js';
import { keepState } from '../../session/rules.js';
import type { Session, TurnRecord } from '../../session/session.js';
import { checkState, step } from '../../session/step.js';
import { checkBorrowed, checkClone, checkUnsaved, playInMemory, replayInMemory, startInMemory } from './in-memory.js';
import { drawSample, expectUnchanged, type Moment, readWholeMoment, SAMPLES_PER_STATE } from './moment.js';
import { firstSession, hasFailed, type Pass, play, playHosted, type Playthrough, sessionAfter } from './play.js';
import { type Player, playExactly } from './players.js';
import { checkRepeatable, checkSecondGame } from './repeat.js';
import { copyWithLinks } from './saving.js';
import { checkSecretsAreKept, checkSeedIsHidden } from './secrets.js';
import type { Subject } from './subject.js';
import { checkReasons, Prober } from './unlisted.js';

/** How often each law is tried at a state. A closer look begins with the same draws, so it finds all that the usual one does. */
const USUAL = { repeats: 0, samples: 2, secrets: 1, probes: 3 };

/** For a game that is suspected, or pinned. */
export const CLOSE = { repeats: 8, samples: SAMPLES_PER_STATE, secrets: 8, probes: 200 };

/** A second game is compared with this many of the first one's moments, and with its last state. */
const MOMENTS_KEPT = 100;

/**
 * It stops early if the budget runs out, unless it is told the revision at which its player will stop. It then _skims_
 * up to that last state: it still holds each step to the laws of purity and saving, but tries nothing more on them.
 * A moment that a quick pass reached is only the place to start from, and is not examined itself.
 */
export function examine(
  subject: Subject,
  from: number | Session,
  player: Player,
  tries = USUAL,
  end?: number,
): Playthrough {
  const { game, conditions, secrets, ignore, budget, portability } = subject;
  const entry = typeof from !== 'number' && 'views' in from ? (from as Moment) : undefined;
  const skims = (revision: number): boolean => end !== undefined && revision < end && budget.isSpent;
  const read = (repeats: number | undefined, reach: () => Session): Moment =>
    checkRepeatable(subject, repeats, () => {
      const session = reach();
      return readWholeMoment(game, session, () => cloneJson(session.state));
    });
  const prober = game.sampleCommand || ignore.includes('illegal_accepted') ? undefined : new Prober(subject);
  const earlyMoments: Moment[] = [];
  const turns: TurnRecord[] = [];
  let unsaved: unknown;
  let cheat: Partial<Playthrough> | undefined;
  const pass: Pass = {
    start() {
      if (entry) {
        unsaved = copyWithLinks(entry.state);
        return { ...entry, state: keepState(entry.state, 'resolveTurn') };
      }
      const moment = read(tries.repeats, () =>
        typeof from === 'number' ? firstSession(subject, from) : checkState(game, from).session,
      );
      unsaved = copyWithLinks(checkUnsaved(game, moment, () => startInMemory(subject, from)));
      return moment;
    },
    step(before, turn) {
      const reach = (): Session => {
        const next = sessionAfter(before, turn, followRecord(game, cloneJson(before.state), turn));
        return turn.voided ? next : step(game, next, turn).session;
      };
      const isSkimmed = skims(before.revision + 1);
      const moment = read(isSkimmed ? undefined : tries.repeats, reach);
      try {
        const again = (): unknown => replayInMemory(subject, from, turns);
        unsaved = checkUnsaved(game, moment, () => playInMemory(game, unsaved, turn), again);
      } catch (violation) {
        // Saving is to blame only if the step goes the same way each time.
        if (isSkimmed) read(CLOSE.repeats, reach);
        throw violation;
      }
      turns.push(turn);
      if (isSkimmed) return moment;
      if (!turn.interrupt) checkBorrowed(game, before.state, turn.intents, moment.state);
      if (game.clone) checkClone(game, before.state, turn, moment.state);
      return moment;
    },
    check(moment) {
      if (moment.revision === entry?.revision) return;
      conditions.checkApart(moment.state);
      if (skims(moment.revision)) return;
      subject.played.examinedTurns++;
      if (earlyMoments.length === turns.length && turns.length < MOMENTS_KEPT) earlyMoments.push(moment);
      if (moment.participants.length === 0) return;
      if (!ignore.includes('leaks_seed')) checkSeedIsHidden(moment);
      if (secrets) checkSecretsAreKept(subject, secrets, moment, tries.secrets);
      if (game.sampleCommand) checkSamples(subject, moment, tries.samples);
      if (game.whyIllegal) checkReasons(subject, moment, tries.probes);
      const violation = cheat ? undefined : prober?.probe(moment, tries.probes);
      if (violation) cheat = { violation, last: moment };
    },
  };
  portability.isExamining = true;
  const played = play(
    subject,
    from,
    (moment) => (budget.isSpent && end === undefined ? undefined : player(moment)),
    pass,
  );
  portability.isExamining = false;
  if (!entry) played.violation ??= checkSecondGame(subject, from, played, earlyMoments);
  if (played.violation || !cheat?.last) return played;
  // Judged last: where another law is broken, two states may differ for that reason.
  const { revision } = cheat.last;
  return { ...played, ...cheat, turns: played.turns.filter((turn) => turn.revision < revision) };
}

/** Follows these turns to their end, however little is left of the budget. */
export function examineToEnd(
  subject: Subject,
  from: number | Session,
  turns: readonly TurnRecord[],
  tries = USUAL,
): Playthrough {
  return examine(subject, from, playExactly(subject.game, turns), tries, (turns.at(-1)?.revision ?? -1) + 1);
}

/** Plays quickly, and examines that game if its rules read chance, a clock or the machine as others do not. */
export function examineIfAmbient(subject: Subject, from: number | Session, quickly: () => Playthrough): Playthrough {
  const { ambient, budget } = subject;
  const { surprises } = ambient;
  const quick = quickly();
  if (hasFailed(quick) || ambient.surprises === surprises) return quick;
  const closely = (): Playthrough => examineToEnd(subject, from, quick.turns);
  // Without a budget there would be no end of suspects.
  const examined = budget.isSpent ? ambient.asRoutine(closely) : closely();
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
