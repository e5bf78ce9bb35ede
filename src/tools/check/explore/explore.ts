/**
 * Exploration is a beam search. Each round takes a few states one turn further, by several commands each, and keeps those
 * that show the most that is new. Each beam starts from the first turn, and is wider than the last. After it, the
 * landmarks, which are the rarest facts found so far, are examined. `reader.ts` says what a fact is, and `novelty.ts` what is new.
 */
import { shuffle } from '../../../mechanics/random/draw.js';
import { createRandom } from '../../../mechanics/random/seed.js';
import type { RandomState } from '../../../mechanics/random/state.js';
import type { TurnRecord } from '../../../session/session.js';
import { effortOf } from '../budget.js';
import type { Moment } from '../moment.js';
import type { Failure } from '../play.js';
import { drawSeed, type Player } from '../players.js';
import type { Subject } from '../subject.js';
import { choicesFrom } from './choices.js';
import { scramble, type Snapshot } from './facts.js';
import { Landmarks } from './landmarks.js';
import { type Rating, Novelty } from './novelty.js';
import { StateReader } from './reader.js';
import { type Trail, Trails, type Step } from './trails.js';
import type { Focus } from './variables.js';

/** How many states the first beam keeps in each round, and how much wider each next one is. */
const FIRST_WIDTH = 10;
const WIDENING = 1.5;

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
  trail: Trail | undefined;
  moment: Moment;
}

interface Candidate extends Node, Rating {
  step: Step;
  /** Once the step is confirmed. */
  moment: Moment | undefined;
}

type Steps = Generator<Failure | undefined, void>;

export function* explore(subject: Subject, seed: number): Generator<Failure | undefined, never> {
  const random = createRandom(`explore ${seed}`);
  for (;;) {
    subject.played.games++;
    yield* new Explorer(subject, new Trails(subject, drawSeed(random), random), random).steps();
  }
}

/** The exploration of one game, with the dice of one seed. */
class Explorer {
  private readonly reader = new StateReader();
  private readonly novelty = new Novelty(this.reader.variables);
  private readonly landmarks = new Landmarks(this.reader.variables);
  private discoveredAt = 0;

  constructor(
    private readonly subject: Subject,
    private readonly trails: Trails,
    private readonly random: RandomState,
  ) {}

  *steps(): Steps {
    const { landmarks, trails } = this;
    const { budget } = this.subject;
    const began = budget.spent;
    let examining = 0;
    let focus: Focus = 'steered';
    for (let width = FIRST_WIDTH; trails.turns < 3 * this.discoveredAt + STALE_TURNS; width *= WIDENING) {
      yield* this.beam(focus, width);
      focus = focus === 'steered' ? 'everything' : 'steered';
      budget.spend(3 * landmarks.size);
      for (const trail of landmarks.unexamined()) {
        const { spent } = budget;
        if (trails.failure || examining > EXAMINING_SHARE * (spent - began)) break;
        if (!trail.isExamined) trails.examineEndOf(trail);
        examining += budget.spent - spent;
      }
      yield trails.failure;
    }
  }

  private *beam(focus: Focus, wanted: number): Steps {
    const { reader, novelty, trails } = this;
    const { variables } = reader;
    const moment = trails.follow(undefined);
    if (!moment) return;
    novelty.beginBeam();
    variables.beginBeam(focus);
    reader.read(moment.state);
    let kept: Kept[] = [
      { trail: undefined, moment, facts: variables.snapshot(), actors: hashOf(moment.participants), past: [] },
    ];
    while (kept.length > 0 && !trails.failure) {
      variables.beginRound();
      const width = Math.max(2, Math.min(wanted, MOST_VALUES / reader.size));
      kept = novelty.choose(this.stepFrom(kept, width), width).flatMap((chosen) => {
        const { step, facts, actors, past } = chosen;
        const end = chosen.moment ?? trails.confirm(step);
        return end ? [{ trail: step.trail, moment: end, facts, actors, past }] : [];
      });
      yield trails.failure;
    }
  }

  private stepFrom(kept: readonly Kept[], width: number): Candidate[] {
    const { game, budget } = this.subject;
    const effort = TRY_EFFORT * effortOf(kept[0]!.moment.state);
    const candidates: Candidate[] = [];
    for (const [rank, node] of kept.entries()) {
      const most = rank < width / 4 ? MANY_CHOICES : FEW_CHOICES;
      let sibling: Snapshot | undefined;
      for (const one of choicesFrom(game, node.moment, lastAlike(node.past, node.actors)?.turn, most, this.random)) {
        if (budget.isSpent || this.trails.failure) return [];
        budget.spend(effort);
        const next = this.step(node, one, sibling);
        if (next) candidates.push(next);
        sibling = next?.facts ?? sibling;
      }
    }
    return shuffle(this.random, candidates);
  }

  private step(from: Kept, choose: Player, sibling: Snapshot | undefined): Candidate | undefined {
    const { subject, reader, novelty, trails } = this;
    const { variables } = reader;
    const step = trails.tryTurn(from.trail, from.moment, choose);
    if (!step) return undefined;

    const { trail } = step;
    reader.read(step.to.state);
    const facts = variables.snapshot();
    subject.budget.spend(reader.size + facts.length);
    let isDiscovery = false;
    for (const fact of variables.learn(from.facts, facts, sibling)) {
      if (this.landmarks.note(fact, trail) && fact.variable.worth > LEAST_WORTH) isDiscovery = true;
    }
    if (isDiscovery) this.discoveredAt = trails.turns;
    const moment = isDiscovery ? trails.confirm(step) : undefined;
    if (trail.isOver) return undefined;

    const actors = hashOf(step.to.participants);
    const past = [
      { actors: from.actors, facts: from.facts, turn: trail.turns.at(-1)! },
      ...from.past.slice(0, PAST_KEPT - 1),
    ];
    const { looks } = novelty;
    const { rare, from: start, to } = novelty.rate(facts, (lastAlike(past, actors) ?? from).facts, actors);
    subject.budget.spend(novelty.looks - looks);
    return { facts, rare, from: start, to, score: 0, step, moment, actors, past };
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
