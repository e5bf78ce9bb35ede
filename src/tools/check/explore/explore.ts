/**
 * Exploration is a beam search. Each round takes a few states one turn further, by several commands each, and keeps those
 * that show the most that is new. Beams start from the first turn, ever wider, and from landmarks, which are the rarest
 * facts found so far. `reader.ts` says what a fact is, and `novelty.ts` what is new.
 */
import { shuffle } from '../../../mechanics/random/draw.js';
import { createRandom } from '../../../mechanics/random/seed.js';
import type { RandomState } from '../../../mechanics/random/state.js';
import type { TurnRecord } from '../../../session/session.js';
import { effortOf } from '../budget.js';
import type { Frame } from '../frame.js';
import type { Failure } from '../play.js';
import { drawSeed } from '../players.js';
import type { Subject } from '../subject.js';
import { type Choice, Choices, type CommandStats } from './choices.js';
import { scramble, type Snapshot } from './facts.js';
import { Landmarks } from './landmarks.js';
import { type Rating, Novelty } from './novelty.js';
import { StateReader } from './reader.js';
import { type Route, Routes, type Step } from './routes.js';
import type { Focus } from './variables.js';

/** How many states the first beam keeps in each round, and how much wider each one from the first turn is. */
const FIRST_WIDTH = 10;
const WIDENING = 1.5;

/** The share of the turns that goes to those beams. */
const FIRST_TURN_SHARE = 0.5;

/** A return to a landmark is this much wider each time, and lasts this many rounds. */
const RETURN_WIDTH = 8;
const RETURN_ROUNDS = 100;

/** A beam is made no wider than would keep this many values in a round. */
const MOST_VALUES = 200_000;

/** The best quarter of a round's states are played on by many choices, and the others by few. */
const MANY_CHOICES = 16;
const FEW_CHOICES = 4;

/** A first sight of a variable's value is a discovery if the variable is worth more than this. */
const LEAST_WORTH = 0.1;

/** The effort of trying a turn, for each unit of its state's. */
const TRY_EFFORT = 0.3;

/** How far back to look for the last time that the same seats acted. */
const PAST_KEPT = 6;

/** The share of the effort that goes to putting landmarks under every law. */
const EXAMINING_SHARE = 0.1;

/** A game is left for a new seed when it has gone this many turns, and twice as many as before, without a discovery. */
const STALE_TURNS = 5000;

/** A state that was played on from, and how. */
interface Past {
  actors: number;
  facts: Snapshot;
  turn: TurnRecord;
}

/** What a beam knows of a state. */
interface Node {
  facts: Snapshot;
  actors: number;
  /** The latest first. */
  past: readonly Past[];
}

interface Kept extends Node {
  route: Route | undefined;
  frame: Frame;
}

interface Candidate extends Node, Rating {
  step: Step;
  stats: CommandStats | undefined;
  /** Once the step is confirmed. */
  frame: Frame | undefined;
}

type Steps = Generator<Failure | undefined, void>;

export function* explore(subject: Subject, seed: number): Generator<Failure | undefined, never> {
  const random = createRandom(`explore ${seed}`);
  for (;;) {
    subject.played.games++;
    yield* new Explorer(subject, new Routes(subject, drawSeed(random), random), random).steps();
  }
}

/** The exploration of one game, with the dice of one seed. */
class Explorer {
  private readonly reader = new StateReader();
  private readonly novelty = new Novelty(this.reader.variables);
  private readonly landmarks: Landmarks;
  private readonly choices: Choices;
  private discoveredAt = 0;

  constructor(
    private readonly subject: Subject,
    private readonly routes: Routes,
    private readonly random: RandomState,
  ) {
    this.landmarks = new Landmarks(this.reader.variables, random);
    this.choices = new Choices(subject.game, random);
  }

  *steps(): Steps {
    const { landmarks, routes } = this;
    const { budget } = this.subject;
    const began = budget.spent;
    let fromFirstTurn = 0;
    let examining = 0;
    let beams = 0;
    while (routes.turns < 3 * this.discoveredAt + STALE_TURNS) {
      const { turns } = routes;
      const landmark = fromFirstTurn > FIRST_TURN_SHARE * turns ? landmarks.chooseReturn() : undefined;
      if (landmark) {
        yield* this.searchFrom(landmark.route, landmark.fact.variable, RETURN_WIDTH * landmark.returns, RETURN_ROUNDS);
      } else {
        const focus = beams % 2 === 0 ? 'steered' : 'everything';
        yield* this.searchFrom(undefined, focus, FIRST_WIDTH * WIDENING ** beams++, Infinity);
        fromFirstTurn += routes.turns - turns;
      }
      budget.spend(3 * landmarks.size);
      for (const route of landmarks.unexamined()) {
        const { spent } = budget;
        if (routes.failure || examining > EXAMINING_SHARE * (spent - began)) break;
        if (!route.isExamined) routes.examineEndOf(route);
        examining += budget.spent - spent;
      }
      yield routes.failure;
    }
  }

  private *searchFrom(route: Route | undefined, focus: Focus, wanted: number, rounds: number): Steps {
    const { reader, novelty, routes } = this;
    const { variables } = reader;
    const frame = routes.follow(route);
    if (!frame) return;
    novelty.beginBeam();
    variables.beginBeam(focus);
    reader.read(frame.state);
    let kept: Kept[] = [{ route, frame, facts: variables.snapshot(), actors: hashOf(frame.participants), past: [] }];
    for (let round = 0; round < rounds && kept.length > 0 && !routes.failure; round++) {
      variables.beginRound();
      const width = Math.max(2, Math.min(wanted, MOST_VALUES / reader.size));
      kept = novelty.choose(this.stepFrom(kept, width), width).flatMap((chosen) => {
        const { step, stats, facts, actors, past } = chosen;
        if (stats) stats.kept++;
        const end = chosen.frame ?? routes.confirm(step);
        return end ? [{ route: step.route, frame: end, facts, actors, past }] : [];
      });
      yield routes.failure;
    }
  }

  private stepFrom(kept: readonly Kept[], width: number): Candidate[] {
    const { budget } = this.subject;
    const effort = TRY_EFFORT * effortOf(kept[0]!.frame.state);
    const candidates: Candidate[] = [];
    for (const [rank, node] of kept.entries()) {
      const most = rank < width / 4 ? MANY_CHOICES : FEW_CHOICES;
      let sibling: Snapshot | undefined;
      for (const one of this.choices.from(node.frame, lastAlike(node.past, node.actors)?.turn, most)) {
        if (budget.isSpent || this.routes.failure) return [];
        budget.spend(effort);
        const next = this.step(node, one, sibling);
        if (next) candidates.push(next);
        sibling = next?.facts ?? sibling;
      }
    }
    return shuffle(this.random, candidates);
  }

  private step(from: Kept, { choose, stats }: Choice, sibling: Snapshot | undefined): Candidate | undefined {
    const { subject, reader, novelty, routes } = this;
    const { variables } = reader;
    const step = routes.tryTurn(from.route, from.frame, choose);
    if (!step) return undefined;

    const { route } = step;
    reader.read(step.to.state);
    const facts = variables.snapshot();
    subject.budget.spend(reader.size + facts.length);
    let isDiscovery = false;
    for (const fact of variables.learn(from.facts, facts, sibling)) {
      if (this.landmarks.note(fact, route) && fact.variable.worth > LEAST_WORTH) isDiscovery = true;
    }
    if (isDiscovery) this.discoveredAt = routes.turns;
    const frame = isDiscovery ? routes.confirm(step) : undefined;
    if (route.isOver) return undefined;

    const actors = hashOf(step.to.participants);
    const past = [
      { actors: from.actors, facts: from.facts, turn: route.turns.at(-1)! },
      ...from.past.slice(0, PAST_KEPT - 1),
    ];
    const { looks } = novelty;
    const { rare, from: start, to } = novelty.rate(facts, (lastAlike(past, actors) ?? from).facts, actors);
    subject.budget.spend(novelty.looks - looks);
    return { facts, rare, from: start, to, score: 0, step, stats, frame, actors, past };
  }
}

function lastAlike(past: readonly Past[], actors: number): Past | undefined {
  return past.find((one) => one.actors === actors);
}

function hashOf(participants: readonly string[]): number {
  let hash = 0;
  for (const seat of participants) {
    for (let index = 0; index < seat.length; index++) hash = scramble(hash + seat.charCodeAt(index));
  }
  return hash;
}
