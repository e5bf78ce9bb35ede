/**
 * Examined games come first, since they find the most in a turn. Then exploration, hosted games and bare games take
 * turns. Each has its own effort and random numbers, so that none starves another.
 */
import { createRandom } from '../../mechanics/random/seed.js';
import { playersRandom } from '../../mechanics/random/streams.js';
import { Budget } from './budget.js';
import { diagnose, reexamine } from './diagnose.js';
import { examine, playTwice } from './examine.js';
import { explore } from './explore/explore.js';
import { type Failure, hasFailed, playBare, type Playthrough } from './play.js';
import { drawSeed, playAtRandom, type Player } from './players.js';
import { shrink } from './shrink.js';
import type { Subject } from './subject.js';

/** Plays a little at each step, and yields what failed. */
type Steps = Generator<Failure | undefined, never>;

/** In the units of `Budget`. */
const EFFORT = { examined: 2.5e6, hosted: 20e6, bare: 26e6, explored: 21e6, explained: 5e6 };

/** Exploration finds most of its faults early, so it spends ahead of the others. */
const EXPLORING_LEAD = 3;

/** Hosted games pay by the thousand. If they cost more than this each, they leave all but this share to exploration. */
const COSTLY_GAME = 4000;
const LEAST_HOSTED_SHARE = 0.3;

/** Returns the first fault, explained and shrunk. With `games`, it examines just so many. */
export function search(subject: Subject, seed: number, effort: number, games?: number): Failure | undefined {
  const budget = new Budget(games === undefined ? EFFORT.examined * effort : Infinity);
  const examining = freshGames({ ...subject, budget }, examineGame, `s${seed}`, seed);
  let failure: Failure | undefined;
  while (!failure && !budget.isSpent && subject.played.games !== games) failure = examining.next().value;
  if (games === undefined) failure ??= takeTurns(subject, seed, effort);
  return failure && explain(subject, failure, effort);
}

function takeTurns(subject: Subject, seed: number, effort: number): Failure | undefined {
  const share = (kind: keyof typeof EFFORT): Subject => ({ ...subject, budget: new Budget(EFFORT[kind] * effort) });
  const [explored, hosted, bare] = [share('explored'), share('hosted'), share('bare')];
  const parts = [
    { budget: explored.budget, lead: EXPLORING_LEAD, steps: explore(explored, seed) },
    { budget: hosted.budget, lead: 1, steps: freshGames(hosted, playTwice, `quick ${seed}`) },
    { budget: bare.budget, lead: 1, steps: freshGames(bare, bareGame, `bare ${seed}`) },
  ];
  const progress = ({ budget, lead }: (typeof parts)[number]): number => (budget.spent / budget.limit) ** lead;
  for (let hostedGames = 0; ;) {
    const { budget, steps } = parts.reduce((behind, part) => (progress(part) < progress(behind) ? part : behind));
    if (budget.isSpent) return undefined;
    const failure = steps.next().value;
    if (failure) return failure;
    if (budget !== hosted.budget || budget.isSpent) continue;
    if (budget.spent <= Math.max(LEAST_HOSTED_SHARE * budget.limit, COSTLY_GAME * ++hostedGames)) continue;
    explored.budget.limit += budget.limit - budget.spent;
    budget.limit = budget.spent;
  }
}

/** Only an examined game stops when the budget runs out. The others go on, or nothing late would be seen in a large one. */
function* freshGames(subject: Subject, playGame: typeof bareGame, stream: string, first?: number): Steps {
  const seeds = createRandom(stream);
  for (let seed = first ?? drawSeed(seeds); ; seed = drawSeed(seeds)) {
    const played = playGame(subject, seed, playAtRandom(subject, playersRandom(seed)));
    subject.played.games++;
    subject.played.turns += played.turns.length;
    if (played.isOver) subject.played.finished++;
    yield hasFailed(played) ? played : undefined;
  }
}

function examineGame(subject: Subject, seed: number, player: Player): Playthrough {
  const { ambient } = subject;
  const { reads } = ambient;
  const played = examine(subject, seed, player);
  ambient.isRoutine ||= ambient.reads > reads;
  subject.played.examined++;
  return played;
}

/**
 * A suspect is played again with copies, and is reported only if it then fails too, or if it comes and goes. So is the
 * first game with a thing of `sometimes`, which an invariant that changes its state may have brought about.
 */
function bareGame(subject: Subject, seed: number, player: Player): Playthrough {
  const { reads } = subject.ambient;
  let bare!: Playthrough;
  const hasNews = subject.conditions.findsNews(() => (bare = playBare(subject, seed, player)));
  if (!hasFailed(bare) && !hasNews && !subject.ambient.isSuspectSince(reads)) return bare;
  const again = (pass: typeof playBare): Playthrough => pass(subject, seed, playAtRandom(subject, playersRandom(seed)));
  const comesAndGoes = hasFailed(bare) && !hasFailed(again(playBare));
  // The user's conditions may have spoilt the state.
  if (hasFailed(bare)) subject.conditions.giveCopies();
  const hosted = again(playTwice);
  return comesAndGoes && !hasFailed(hosted) ? bare : hosted;
}

/** Settles which law was broken, shrinks the game, and settles that again for the shorter one. */
function explain(subject: Subject, suspect: Failure, effort: number): Failure {
  // Less effort may mean a longer replay, but never another code.
  const stage = (): Subject => ({ ...subject, budget: new Budget(EFFORT.explained * Math.max(1, effort)) });
  const failure = diagnose(stage(), reexamine(stage(), suspect));
  const shrunk = shrink(subject, failure, EFFORT.explained * effort);
  const isSettled = shrunk === failure || shrunk.violation.code === 'nondeterministic';
  return isSettled ? shrunk : reexamine(stage(), shrunk);
}
