/**
 * Exploration plays a game in sweeps. A sweep takes a few states one turn further, by several commands each, keeps those
 * that show the most that is new, and goes on from them. Sweeps start from the first turn, ever wider, and from the rarest
 * facts found so far. `reader.ts` says what a fact is, and `novelty.ts` what is new.
 */
import { shuffle } from '../../../mechanics/random/draw.js';
import { createRandom } from '../../../mechanics/random/seed.js';
import type { RandomState } from '../../../mechanics/random/state.js';
import type { TurnRecord } from '../../../session/session.js';
import { effortOf } from '../budget.js';
import { drawSeed } from '../players.js';
import type { Activity, CheckGameResult, FailedTrial, Plan, Subject } from '../trial.js';
import { scramble, type Snapshot } from './facts.js';
import { Landmarks } from './landmarks.js';
import { type Appraisal, Novelty } from './novelty.js';
import { type Form, Openings, type Try } from './openings.js';
import { StateReader } from './reader.js';
import type { Focus } from './variables.js';
import { type Place, type Step, type Way, Ways } from './ways.js';

/** How many states the first sweep keeps in each round, and how much wider each one from the first turn is. */
const FIRST_WIDTH = 10;
const WIDENING = 1.5;

/** The share of the turns that goes to those sweeps. */
const FIRST_TURN_SHARE = 0.5;

/** A return to a landmark is this much wider each time, and lasts this many rounds. */
const RETURN_WIDTH = 8;
const RETURN_ROUNDS = 100;

/** A sweep is made no wider than would keep this many values in a round. */
const MOST_VALUES = 200_000;

/** The best quarter of a round's states are left in many ways, and the others in few. */
const MANY_OPENINGS = 16;
const FEW_OPENINGS = 4;

/** A first sight of a variable's value is a discovery if the variable is worth more than this. */
const LEAST_WORTH = 0.1;

/** The effort of a glance, for each unit of its state's. */
const GLANCE_EFFORT = 0.3;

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

/** What a sweep knows of a state. */
interface Node {
  facts: Snapshot;
  actors: number;
  /** The latest first. */
  past: readonly Past[];
}

interface Kept extends Node {
  place: Place;
}

interface Candidate extends Node, Appraisal {
  step: Step;
  form: Form | undefined;
  /** Once the step is confirmed. */
  place: Place | undefined;
}

type Steps = Generator<FailedTrial | undefined, void>;

export function* explore(subject: Subject, { seed, maxTurns }: Plan, result: CheckGameResult): Activity {
  const random = createRandom(`explore ${seed}`);
  for (;;) {
    result.games++;
    yield* new Expedition(subject, new Ways(subject, drawSeed(random), maxTurns, random, result), random).steps();
  }
}

/** The exploration of one game, with the dice of one seed. */
class Expedition {
  private readonly reader = new StateReader();
  private readonly novelty = new Novelty(this.reader.variables);
  private readonly landmarks: Landmarks;
  private readonly openings: Openings;
  private discoveredAt = 0;

  constructor(
    private readonly subject: Subject,
    private readonly ways: Ways,
    private readonly random: RandomState,
  ) {
    this.landmarks = new Landmarks(this.reader.variables, random);
    this.openings = new Openings(subject.game, random);
  }

  *steps(): Steps {
    const { landmarks, ways } = this;
    const { budget } = this.subject;
    const began = budget.spent;
    let fromFirstTurn = 0;
    let examining = 0;
    let sweeps = 0;
    while (ways.turns < 3 * this.discoveredAt + STALE_TURNS) {
      const { turns } = ways;
      const landmark = fromFirstTurn > FIRST_TURN_SHARE * turns ? landmarks.chooseReturn() : undefined;
      if (landmark)
        yield* this.sweep(landmark.way, landmark.fact.variable, RETURN_WIDTH * landmark.returns, RETURN_ROUNDS);
      else {
        yield* this.sweep(undefined, sweeps % 2 === 0 ? 'sober' : 'greedy', FIRST_WIDTH * WIDENING ** sweeps, Infinity);
        sweeps++;
        fromFirstTurn += ways.turns - turns;
      }
      budget.spend(3 * landmarks.size);
      for (const way of landmarks.unexamined()) {
        const { spent } = budget;
        if (ways.failure || examining > EXAMINING_SHARE * (spent - began)) break;
        if (!way.isExamined) ways.examineEndOf(way);
        examining += budget.spent - spent;
      }
      yield ways.failure;
    }
  }

  private *sweep(way: Way | undefined, focus: Focus, wanted: number, rounds: number): Steps {
    const { reader, novelty, ways } = this;
    const { variables } = reader;
    const place = ways.follow(way);
    if (!place) return;
    const { state, participants } = place.frame;
    novelty.beginSweep();
    variables.beginSweep(focus);
    reader.read(state);
    let kept: Kept[] = [{ place, facts: variables.snapshot(), actors: hashOf(participants), past: [] }];
    for (let round = 0; round < rounds && kept.length > 0 && !ways.failure; round++) {
      variables.beginRound();
      const width = Math.max(2, Math.min(wanted, MOST_VALUES / reader.size));
      kept = novelty.choose(this.stepFrom(kept, width), width).flatMap((chosen) => {
        const { step, form, facts, actors, past } = chosen;
        if (form) form.kept++;
        const end = chosen.place ?? ways.confirm(step);
        return end ? [{ place: end, facts, actors, past }] : [];
      });
      yield;
    }
  }

  private stepFrom(kept: readonly Kept[], width: number): Candidate[] {
    const { budget } = this.subject;
    const effort = GLANCE_EFFORT * effortOf(kept[0]!.place.frame.state);
    const candidates: Candidate[] = [];
    for (const [rank, node] of kept.entries()) {
      const { frame } = node.place;
      const most = rank < width / 4 ? MANY_OPENINGS : FEW_OPENINGS;
      let sibling: Snapshot | undefined;
      for (const one of this.openings.from(frame, lastAlike(node.past, node.actors)?.turn, most)) {
        if (budget.isSpent || this.ways.failure) return [];
        budget.spend(effort);
        const next = this.step(node, one, sibling);
        if (next) candidates.push(next);
        sibling = next?.facts ?? sibling;
      }
    }
    return shuffle(this.random, candidates);
  }

  private step(from: Kept, { opening, form }: Try, sibling: Snapshot | undefined): Candidate | undefined {
    const { subject, reader, novelty, ways } = this;
    const { variables } = reader;
    const step = ways.glance(from.place, opening);
    if (!step) return undefined;

    const { way } = step;
    reader.read(step.state);
    const facts = variables.snapshot();
    subject.budget.spend(reader.size + facts.length);
    let isDiscovery = false;
    for (const fact of variables.learn(from.facts, facts, sibling)) {
      if (this.landmarks.note(fact, way) && fact.variable.worth > LEAST_WORTH) isDiscovery = true;
    }
    if (isDiscovery) this.discoveredAt = ways.turns;
    const place = isDiscovery ? ways.confirm(step) : undefined;
    if (way.isOver) return undefined;

    const actors = hashOf(step.participants);
    const past = [
      { actors: from.actors, facts: from.facts, turn: way.turns.at(-1)! },
      ...from.past.slice(0, PAST_KEPT - 1),
    ];
    const { looks } = novelty;
    const { rare, from: start, to } = novelty.appraise(facts, (lastAlike(past, actors) ?? from).facts, actors);
    subject.budget.spend(novelty.looks - looks);
    return { facts, rare, from: start, to, score: 0, step, form, place, actors, past };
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
