/** The thorough trial. The game is played as a host plays it, saved and reloaded at every turn, under every law. */
import { cloneJson } from '../../base/json/clone.js';
import { digestState } from '../../session/digest.js';
import { followRecord } from '../../session/replay.js';
import { createState } from '../../session/rules.js';
import { checkBorrowedCommands } from './borrowed.js';
import { checkInvariant, drawSample, type Frame, readWholeFrame, SAMPLES_PER_STATE, watchPurity } from './frame.js';
import { checkClone, checkUnsaved, playInMemory, startInMemory } from './in-memory.js';
import { type Player, playExactly, within } from './players.js';
import { checkRepeatable, checkSecondGame } from './repeat.js';
import { checkSecretsAreKept, checkSeedIsHidden } from './secrets.js';
import { hasFailed, type Moment, openTrial, type Origin, type Subject, type Trial } from './trial.js';
import { Prober } from './unlisted.js';
import { asViolation } from './violation.js';

/** How often each law is tried at a state. A closer look begins with the same draws, so it finds all that the usual one does. */
export interface Scrutiny {
  repeats: number;
  samples: number;
  secrets: number;
  probes: number;
}

const USUAL: Scrutiny = { repeats: 0, samples: 2, secrets: 1, probes: 3 };

/** For a game that is suspected, or pinned. */
export const CLOSE: Scrutiny = { repeats: 8, samples: SAMPLES_PER_STATE, secrets: 8, probes: 200 };

/** A second game is compared with this many of the first one's frames, and with its last state. */
const FRAMES_KEPT = 100;

export function examine(subject: Subject, origin: Origin, player: Player, scrutiny: Scrutiny = USUAL): Trial {
  const { game, config, invariant, secrets, ignore } = subject;
  const { seed, saved } = origin;
  const trial = openTrial(origin);
  const stepTo = (step: () => unknown, seats: readonly string[] | undefined): Frame =>
    checkRepeatable(subject, scrutiny.repeats, () => {
      const state = (trial.state = step());
      return readWholeFrame(game, state, cloneJson(state), seats);
    });
  const prober = game.sampleCommand || ignore.includes('illegal_accepted') ? undefined : new Prober(subject);
  let accepted: Partial<Trial> | undefined;
  try {
    let frame = stepTo(() => (saved ? saved.frame.state : createState(game, config, seed)), saved?.frame.seats);
    let unsaved = checkUnsaved(game, frame, () => startInMemory(subject, origin));
    const earlyFrames: Frame[] = [];
    for (let revision = saved?.revision ?? 0; ; revision++) {
      const { state, seats } = frame;
      const moment = { seed, revision };
      if (earlyFrames.length < FRAMES_KEPT) earlyFrames.push(frame);
      if (invariant) checkInvariant(invariant, state);
      trial.isOver = frame.participants.length === 0;
      if (trial.isOver) break;

      if (!ignore.includes('leaks_seed')) checkSeedIsHidden(frame, seed);
      if (secrets) checkSecretsAreKept(subject, secrets, frame, moment, scrutiny.secrets);
      if (game.sampleCommand) checkSamples(subject, frame, moment, scrutiny.samples);
      const violation = accepted ? undefined : prober?.probe(frame, moment, scrutiny.probes);
      if (violation) accepted = { violation, state, turns: trial.turns.slice() };

      const turn = player(frame, revision);
      if (turn === undefined) break;
      trial.turns.push(turn);
      frame = stepTo(() => followRecord(game, cloneJson(state), turn), seats);
      if (!turn.voided) turn.digest = digestState(frame.state);
      unsaved = checkUnsaved(game, frame, () => playInMemory(game, unsaved, turn));
      if (!turn.interrupt) checkBorrowedCommands(game, state, turn.intents, frame.state);
      if (game.clone) checkClone(game, state, turn, frame.state);
    }
    trial.violation = checkSecondGame(subject, origin, trial, earlyFrames);
  } catch (error) {
    trial.violation = asViolation(error);
  }
  // Judged last: where another law is broken, two states may differ for that reason.
  return trial.violation ? trial : { ...trial, ...accepted };
}

/** A quick trial is examined if, since `ambient.reads` was `readsBefore`, it read `Math.random` or the clock as others do not. */
export function examineIfAmbient(subject: Subject, origin: Origin, quick: Trial, readsBefore: number): Trial {
  if (hasFailed(quick) || !subject.ambient.isSuspectSince(readsBefore)) return quick;
  const examined = examine(subject, origin, within(subject, playExactly(subject.game, quick.turns)));
  return hasFailed(examined) ? examined : quick;
}

/** Each sample is legal, and drawing it changes nothing. */
function checkSamples({ game, budget }: Subject, { state, participants }: Frame, moment: Moment, count: number): void {
  const working = cloneJson(state);
  for (const seat of participants) {
    for (let number = 0; number < count; number++) drawSample(game, working, seat, moment, number);
    budget.spend(10 * count);
  }
  watchPurity(state, working)('sampleCommand');
}
