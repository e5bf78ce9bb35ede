/**
 * Three kinds of play take turns: fresh games under every law, fresh games under the quick pass, and exploration. Each
 * has its own effort, random numbers and share of the time, so that none starves another. What one does not need may
 * pass to another.
 */
import { createRandom } from '../../mechanics/random/seed.js';
import { Budget, now } from './budget.js';
import { diagnose, reexamine } from './diagnose.js';
import { examine, examineIfAmbient } from './examine.js';
import { explore } from './explore/explore.js';
import { drawSeed, playAtRandom, within } from './players.js';
import { checkSecondGame } from './repeat.js';
import { report } from './report.js';
import { shrink } from './shrink.js';
import { skim } from './skim.js';
import {
  type Activity,
  type CheckGameResult,
  type FailedTrial,
  hasFailed,
  type Plan,
  type Subject,
  type Trial,
} from './trial.js';

/** One kind of play, under way. */
interface Part {
  budget: Budget;
  lead: number;
  step: () => FailedTrial | undefined;
}

/** Effort in the units of `Budget`, and a share of the time. A higher lead spends them sooner. */
const EXAMINING = { effort: 2_500_000, share: 0.18, lead: 1 };
const EXPLORING = { effort: 21_000_000, share: 0.5, lead: 3 };
const SKIMMING = { effort: 20_000_000, share: 0.32, lead: 1 };

/**
 * The quick pass pays by playing thousands of games. If they have cost more than this each, once it has spent this share
 * of its effort, it leaves the rest to exploration.
 */
const COSTLY_GAME = 4000;
const TRIAL_SHARE = 0.3;

const DIAGNOSING_EFFORT = 5_000_000;
const SHRINKING_EFFORT = 5_000_000;

/** Well above what the effort takes with ordinary rules. */
const SEARCH_MS = 3600;
/** With diagnosis and shrinking; under the 5 s that test runners give a test. */
const TOTAL_MS = 4400;
/** What either gets however long the first game took. */
const LEAST_MS = 500;

/** Throws a `GameCheckError` at the first fault. */
export function search(subject: Subject, plan: Plan): CheckGameResult {
  const { games, effort } = plan;
  const started = now();
  const timeLeft = (capMs: number): number =>
    Math.max(capMs * effort - (games === undefined ? now() - started : 0), LEAST_MS * effort);
  const result = { games: 0, turns: 0, examined: 0, finished: 0, cutShort: false };
  let failure: FailedTrial | undefined;
  if (games === undefined) failure = takeTurns(subject, plan, result, () => timeLeft(SEARCH_MS));
  else {
    const examining = examineGames(subject, plan, result);
    while (!failure && result.games < games) failure = examining.next().value;
  }
  if (failure) throw report(subject, explain(subject, failure, Math.max(1, effort), timeLeft(TOTAL_MS)));
  return result;
}

function takeTurns(
  subject: Subject,
  plan: Plan,
  result: CheckGameResult,
  timeLeft: () => number,
): FailedTrial | undefined {
  /** What parts that are ahead of their time have saved, for one that is behind. */
  let spareMs = 0;
  const begin = ({ effort, share, lead }: typeof EXAMINING, activity: typeof explore): Part => {
    const timeMs = share * timeLeft();
    const budget = new Budget(effort * plan.effort, timeMs);
    const steps = activity({ ...subject, budget }, plan, result);
    const step = (): FailedTrial | undefined => {
      budget.timeLeftMs += spareMs;
      const failure = budget.timed(() => steps.next().value);
      spareMs = Math.max(0, budget.timeLeftMs - timeMs * Math.max(0, 1 - budget.spent / budget.limit));
      budget.timeLeftMs -= spareMs;
      return failure;
    };
    return { budget, lead, step };
  };
  const examining = begin(EXAMINING, examineGames);
  let failure = examining.step();
  if (!failure && examining.budget.isSpent && result.finished === 0) failure = finishFirstGame(subject, plan, result);
  const exploring = begin(EXPLORING, explore);
  const parts = [examining, exploring, begin(SKIMMING, (...terms) => skimGames(...terms, exploring.budget))];
  const progress = ({ budget, lead }: Part): number => (budget.spent / budget.limit) ** lead;
  while (!failure) {
    const open = parts.filter(({ budget }) => !budget.isSpent);
    if (open.length === 0) break;
    failure = open.reduce((behind, part) => (progress(part) < progress(behind) ? part : behind)).step();
  }
  result.cutShort = parts.some(({ budget }) => budget.isCutShort);
  return failure;
}

function* examineGames(subject: Subject, { seed: first, maxTurns }: Plan, result: CheckGameResult): Activity {
  const { ambient } = subject;
  const seeds = createRandom(`s${first}`);
  for (let seed = first; ; seed = drawSeed(seeds)) {
    const readsBefore = ambient.reads;
    const trial = examine(subject, { seed }, within(subject, playAtRandom(subject, seed), maxTurns));
    ambient.isRoutine ||= ambient.reads > readsBefore;
    result.examined++;
    yield count(trial, result);
  }
}

function* skimGames(
  subject: Subject,
  { seed: first, maxTurns }: Plan,
  result: CheckGameResult,
  heir: Budget,
): Activity {
  const { budget } = subject;
  const seeds = createRandom(`quick ${first}`);
  let games = 0;
  for (;;) {
    // Several games to a step, so that taking turns costs little beside the shortest games.
    const until = budget.spent + 20_000;
    let failure: FailedTrial | undefined;
    do {
      failure = count(skimGame(subject, drawSeed(seeds), maxTurns), result);
      games++;
    } while (!failure && budget.spent < until && !budget.isSpent);
    if (budget.spent > Math.max(TRIAL_SHARE * budget.limit, COSTLY_GAME * games)) budget.leaveTo(heir);
    yield failure;
  }
}

/** The first game was too large or slow to examine to its end. No budget stops this, or nothing late would be seen. */
function finishFirstGame(subject: Subject, { seed, maxTurns }: Plan, result: CheckGameResult): FailedTrial | undefined {
  Object.assign(result, { games: 0, turns: 0 });
  return count(skimGame(subject, seed, maxTurns), result);
}

/** Plays a game quickly, and again in memory. */
function skimGame(subject: Subject, seed: number, maxTurns: number): Trial {
  const readsBefore = subject.ambient.reads;
  const trial = skim(subject, { seed }, within(subject, playAtRandom(subject, seed), maxTurns));
  trial.violation ??= checkSecondGame(subject, { seed }, trial);
  return examineIfAmbient(subject, { seed }, trial, readsBefore);
}

function count(trial: Trial, result: CheckGameResult): FailedTrial | undefined {
  result.games++;
  result.turns += trial.turns.length;
  if (trial.isOver) result.finished++;
  return hasFailed(trial) ? trial : undefined;
}

/** Settles which law was broken, shrinks the game, and settles that again for the shorter one. */
function explain(subject: Subject, suspect: FailedTrial, effort: number, timeMs: number): FailedTrial {
  const stage = (share: number, work: (part: Subject) => FailedTrial): FailedTrial => {
    const budget = new Budget(DIAGNOSING_EFFORT * effort, share * timeMs);
    return budget.timed(() => work({ ...subject, budget }));
  };
  const failure = stage(0.3, (part) => diagnose(part, reexamine(part, suspect)));
  const shrunk = stage(0.55, (part) => shrink(part, failure, SHRINKING_EFFORT * effort));
  const isSettled = shrunk === failure || shrunk.violation.code === 'nondeterministic';
  return isSettled ? shrunk : stage(0.15, (part) => reexamine(part, shrunk));
}
