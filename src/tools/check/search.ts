/**
 * Examined games come first, since they find the most in a turn. Then exploration, hosted games and bare games, with
 * their spot checks, take turns. Each has its own effort and random numbers, so that none starves another.
 */
import { createRandom } from '../../mechanics/random/seed.js';
import { playersRandom } from '../../mechanics/random/streams.js';
import { Budget, EXAMINED_UNIT } from './budget.js';
import { diagnose, reexamine } from './diagnose.js';
import { examine, playTwice } from './examine.js';
import { explore } from './explore/explore.js';
import { type Failure, hasFailed, playBare, type Playthrough } from './play.js';
import { drawSeed, playAtRandom, type Player } from './players.js';
import { checkOtherMachines } from './repeat.js';
import { shrink } from './shrink.js';
import { Spots } from './spots.js';
import type { Subject } from './subject.js';

/** Plays a little at each step, and yields what failed. */
type Steps = Generator<Failure | undefined, never>;

type PlayGame = (seed: number, player: Player) => Playthrough;

/** In the units of `Budget`. */
const EFFORT = { examined: 1.25e6, spots: 1.25e6, hosted: 20e6, bare: 26e6, explored: 21e6, explained: 5e6 };

/** Hosted games pay by the thousand. If they cost more than this each, they leave all but this share to exploration. */
const COSTLY_GAME = 4000;
const LEAST_HOSTED_SHARE = 0.3;

/** Returns the first fault, explained and shrunk. With `games`, it examines just so many. */
export function search(subject: Subject, seed: number, effort: number, games?: number): Failure | undefined {
  const budget = new Budget(games === undefined ? EFFORT.examined * effort : Infinity);
  const examining = freshGames(subject, examinedGames({ ...subject, budget }), `s${seed}`, seed);
  let failure: Failure | undefined;
  while (!failure && !budget.isSpent && subject.played.games !== games) failure = examining.next().value;
  if (games === undefined) failure ??= takeTurns(subject, seed, effort);
  return failure && explain(subject, failure, effort);
}

function takeTurns(subject: Subject, seed: number, effort: number): Failure | undefined {
  const share = (kind: keyof typeof EFFORT): Subject => ({ ...subject, budget: new Budget(EFFORT[kind] * effort) });
  const [explored, hosted, bare] = [share('explored'), share('hosted'), share('bare')];
  const spots = new Spots(bare, EFFORT.spots * effort, effort, createRandom(`spots ${seed}`));
  const hostedGame: PlayGame = (seed, player) => playTwice(hosted, seed, player);
  const parts = [
    { budget: explored.budget, steps: explore(explored, seed) },
    { budget: hosted.budget, steps: freshGames(hosted, hostedGame, `quick ${seed}`) },
    { budget: bare.budget, steps: freshGames(bare, bareGames(bare, spots, hostedGame), `bare ${seed}`) },
  ];
  const progress = ({ budget }: (typeof parts)[number]): number => {
    const share = budget.spent / budget.limit;
    // Exploration finds most of its faults early, so it spends ahead of the others.
    return budget === explored.budget ? share * share * share : share;
  };
  let paid = EFFORT.spots * effort;
  for (let hostedGames = 0; ;) {
    const { budget, steps } = parts.reduce((behind, part) => (progress(part) < progress(behind) ? part : behind));
    if (budget.isSpent) return undefined;
    const failure = steps.next().value;
    if (failure) return failure;
    // Spot checks overspend on a large state, where exploration gets too few turns to be of much use.
    explored.budget.spend(EXAMINED_UNIT * Math.max(0, spots.budget.spent - paid));
    paid = Math.max(paid, spots.budget.spent);
    if (budget !== hosted.budget || budget.isSpent) continue;
    if (budget.spent <= Math.max(LEAST_HOSTED_SHARE * budget.limit, COSTLY_GAME * ++hostedGames)) continue;
    explored.budget.limit += budget.limit - budget.spent;
    budget.limit = budget.spent;
  }
}

/** Only an examined game stops when the budget runs out. The others go on, or nothing late would be seen in a large one. */
function* freshGames(subject: Subject, playGame: PlayGame, stream: string, first?: number): Steps {
  const seeds = createRandom(stream);
  for (let seed = first ?? drawSeed(seeds); ; seed = drawSeed(seeds)) {
    const played = playGame(seed, playAtRandom(subject, playersRandom(seed)));
    subject.played.games++;
    subject.played.turns += played.turns.length;
    if (played.isOver) subject.played.finished++;
    yield hasFailed(played) ? played : undefined;
  }
}

function examinedGames(subject: Subject): PlayGame {
  return (seed, player) => {
    subject.played.examined++;
    return subject.ambient.asRoutine(() => examine(subject, seed, player));
  };
}

/**
 * The user's conditions may spoil a bare game's state. So a suspect is played again with copies, and is reported only if
 * it then fails too, or if it comes and goes. The first game with a thing of `sometimes` is played again too.
 */
function bareGames(subject: Subject, spots: Spots, hostedGame: PlayGame): PlayGame {
  const { ambient, conditions } = subject;
  return (seed, player) => {
    const { surprises } = ambient;
    const again = (): Player => playAtRandom(subject, playersRandom(seed));
    let played!: ReturnType<Spots['play']>;
    const hasNews = conditions.findsNews(() => (played = spots.play(seed, player)));
    const { bare } = played;
    let { spot } = played;
    if (spot && conditions.giveCopies()) ({ spot } = spots.play(seed, again(), bare.turns.at(-1)!.revision));
    if (spot) return spot;
    const isSuspect = hasFailed(bare) || hasNews || ambient.surprises > surprises;
    if (!isSuspect && !checkOtherMachines(subject, seed, bare)) return bare;
    const comesAndGoes = hasFailed(bare) && !hasFailed(playBare(subject, seed, again()));
    const hosted = hostedGame(seed, again());
    return comesAndGoes && !hasFailed(hosted) ? bare : hosted;
  };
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
