/**
 * Exploration remembers states that showed something new, returns to them, and plays on from there: first each listed
 * command once, then longer and longer at random. `reader.ts` and `variables.ts` say what is new, and `archive.ts`
 * where to return.
 */
import { cloneJson } from '../../../base/json/clone.js';
import { randomInt, randomPick } from '../../../mechanics/random/draw.js';
import { createRandom } from '../../../mechanics/random/seed.js';
import type { RandomState } from '../../../mechanics/random/state.js';
import type { TurnRecord } from '../../../session/session.js';
import { examine } from '../examine.js';
import { type Frame, includesJson, viewOf } from '../frame.js';
import { drawSeed, type Opening, type Player, playAtRandom, playExactly, within } from '../players.js';
import { checkSecondGame } from '../repeat.js';
import { skim } from '../skim.js';
import {
  type Activity,
  type CheckGameResult,
  type FailedTrial,
  hasFailed,
  type Plan,
  type Subject,
  type Trial,
} from '../trial.js';
import { Archive, type Node, Region, roundsOf } from './archive.js';
import { StateReader } from './reader.js';
import { type Fact } from './variables.js';

/** Random turns from the start, which show what is noise. Nothing is filed in their first half. */
const SURVEY_TURNS = 256;

/** How many turns a region gets before the choice is made again. */
const TURNS_PER_VISIT = 16;

/** The most turns that play goes on without anything new. */
const MOST_PATIENCE = 32;

/** The share of the effort that goes to putting new regions under every law. */
const EXAMINING_SHARE = 0.1;

/** The effort of reading a state, apart from its size, and of each fact that changed in it. */
const READ_EFFORT = 40;
const FACT_EFFORT = 12;

/** A game is left for a new seed when it has gone this many turns, and as many again as before, without a discovery. */
const STALE_TURNS = 3000;

/** Or when its saved states hold about this many bytes. */
const MOST_BYTES = 80e6;

export function* explore(subject: Subject, { seed, maxTurns }: Plan, result: CheckGameResult): Activity {
  const random = createRandom(`explore ${seed}`);
  for (;;) yield* new Expedition(subject, drawSeed(random), maxTurns, random, result).steps();
}

/** The exploration of one game, with the dice of one seed. */
class Expedition {
  private readonly reader = new StateReader();
  private archive: Archive | undefined;
  private failure: FailedTrial | undefined;
  private hasEnded = false;
  private turns = 0;
  private discoveredAt = 0;
  private returns = 0;
  private bytes = 0;

  constructor(
    private readonly subject: Subject,
    private readonly seed: number,
    private readonly maxTurns: number,
    private readonly random: RandomState,
    private readonly result: CheckGameResult,
  ) {}

  *steps(): Generator<FailedTrial | undefined, void> {
    const { subject, seed } = this;
    const { budget } = subject;
    const began = budget.spent;
    let examining = 0;
    this.result.games++;
    const start = skim(subject, { seed }, (frame) => {
      this.archive = new Archive(this.reader.variables, this.random, new Region(undefined, this.save(frame, 0)));
      return undefined;
    });
    this.conclude(start, undefined);
    yield this.failure;
    const { archive } = this;
    while (archive && this.turns < 2 * this.discoveredAt + STALE_TURNS && this.bytes < MOST_BYTES) {
      if (this.turns < SURVEY_TURNS) this.playOn(archive.whole, archive.whole.entrance, true);
      else {
        archive.lend((region) => {
          const before = budget.spent;
          if (examining < EXAMINING_SHARE * (before - began)) this.examineWayTo(region.entrance);
          examining += budget.spent - before;
          return this.visit(region);
        });
      }
      yield this.failure;
    }
  }

  /** Returns how many turns it played. */
  private visit(region: Region): number {
    const { turns: began } = this;
    const { rounds } = region;
    while (!this.failure && !this.subject.budget.isSpent && this.turns - began < TURNS_PER_VISIT) {
      const node = this.archive!.choosePlace(region);
      if (region.rounds < Infinity) region.rounds = roundsOf(node);
      if (this.turns > began && (region.rounds > rounds || region.rounds === Infinity)) break;
      const facts = this.playOn(region, node, false);
      // Now and then the same state is left by a second way at once, to see what depends on the command.
      if (this.failure || node.choices < 2 || (++this.returns > 100 && this.returns % 8 > 0)) continue;
      const others = this.playOn(region, node, false);
      if (facts && others) this.reader.variables.compare(facts, others);
    }
    return this.turns - began;
  }

  /** Plays on from a node for as long as that shows something new. Returns what its first turn made true. */
  private playOn(region: Region, from: Node, isSurvey: boolean): readonly Fact[] | undefined {
    const { subject, reader, seed } = this;
    const { variables } = reader;
    const archive = this.archive!;
    const patience = isSurvey ? SURVEY_TURNS / 4 : Math.min(4 ** roundsOf(from), MOST_PATIENCE);
    const player = playAtRandom(subject, seed, this.random, isSurvey ? undefined : this.nextOpening(region, from));
    const turns: TurnRecord[] = [];
    let regions = from.regions.includes(region) ? from.regions : [region, ...from.regions];
    let lastNews = 0;
    let firstFacts: readonly Fact[] | undefined;

    const look = (frame: Frame, revision: number): void => {
      this.read(frame, true);
      firstFacts ??= variables.fresh;
      if (variables.turns < SURVEY_TURNS / 2) return;
      if (region.fact && region.holds && frame.participants.length > 1) region.steadyTurn = turns.at(-1);
      const kept = regions.filter((one) => one.holds);
      const wear = revision + variables.wear;
      let node: Node | undefined;
      const save = (): Node => (node ??= this.save(frame, revision, { parent: from, turns, wear, regions: kept }));
      if (archive.file(region, kept, wear, save) && !isSurvey) lastNews = turns.length;
      regions = kept;
    };
    const guide: Player = (frame, revision) => {
      if (turns.length === 0) {
        this.read(frame, false);
        if (from === region.entrance) archive.refresh(region);
      } else if (!turns.at(-1)!.interrupt) {
        // Only after a batch, so that no saved game has interrupts that were already sent.
        look(frame, revision);
        if (turns.length - lastNews >= patience) return undefined;
      }
      const turn = player(frame, revision);
      if (turn) turns.push(turn);
      return turn;
    };

    const origin = { seed, saved: from };
    const { discoveries } = archive;
    const { reads } = subject.ambient;
    let trial = skim(subject, origin, within(subject, guide, this.maxTurns));
    if (archive.discoveries > discoveries) {
      this.discoveredAt = this.turns;
      trial.violation ??= checkSecondGame(subject, origin, trial);
    }
    if (!hasFailed(trial) && subject.ambient.isSuspectSince(reads)) {
      trial = examine(subject, origin, within(subject, playExactly(subject.game, trial.turns)));
    }
    this.conclude(trial, from);
    return firstFacts;
  }

  /**
   * Each return plays the node's next listed command or interrupt. Meanwhile other seats mostly repeat a turn that
   * stayed in the region, as one who holds a plate down while a friend walks on.
   */
  private nextOpening({ steadyTurn }: Region, node: Node): Opening {
    const { random } = this;
    // Nodes begin at different commands, or the first listed would be played far more than the last.
    const number = (node.returns++ * 7919 + 31 * node.revision + node.turns.length) % node.choices;
    return (table, frame, revision) => {
      let left = number;
      const commands = frame.participants.map((seat) => {
        const listed = viewOf(frame, seat).legalCommands;
        const isChosen = left >= 0 && left < listed.length;
        left -= listed.length;
        if (isChosen) return listed.at(left);
        const steady = steadyTurn?.intents.find(({ participantId }) => participantId === seat)?.command;
        if (steady !== undefined && randomInt(random, 0, 4) > 0 && includesJson(listed, steady)) return steady;
        return listed.length > 0 ? randomPick(random, listed) : undefined;
      });
      if (left < 0) return commands.includes(undefined) ? undefined : table.batch(frame, revision, commands);
      const offer = table.interruptsOffered(frame)[left];
      return offer && table.interrupt(revision, offer);
    };
  }

  private read({ state }: Frame, isTurn: boolean): void {
    const { reader } = this;
    reader.read(state, isTurn);
    this.subject.budget.spend(READ_EFFORT + reader.size + FACT_EFFORT * reader.variables.fresh.length);
  }

  private save(frame: Frame, revision: number, way?: Pick<Node, 'parent' | 'turns' | 'wear' | 'regions'>): Node {
    const { seats, participants, timeoutMs } = frame;
    // Beyond those that are listed, an opening is left to chance.
    let choices = this.subject.game.sampleCommand ? 8 : 0;
    const views = frame.views.map(({ legalCommands, legalInterrupts }) => {
      choices += legalCommands.length + legalInterrupts.length;
      return { observe: undefined, legalCommands, legalInterrupts };
    });
    this.bytes += 800 + 24 * this.reader.size + 48 * choices;
    return {
      frame: { state: cloneJson(frame.state), seats, participants, views, timeoutMs },
      revision,
      parent: way?.parent,
      turns: way?.turns ?? [],
      wear: way?.wear ?? 0,
      regions: way?.regions ?? [],
      choices,
      returns: 0,
      isExamined: way === undefined,
    };
  }

  /** Puts the turns from its parent to a node, and one more, under every law. */
  private examineWayTo(node: Node): void {
    if (node.isExamined) return;
    node.isExamined = true;
    const { subject, seed } = this;
    const { budget } = subject;
    const before = budget.spent;
    const way = playExactly(subject.game, turnsTo(node));
    const onward = playAtRandom(subject, seed, this.random);
    const player: Player = (frame, revision) => (revision < node.revision ? way : onward)(frame, revision);
    const maxTurns = Math.min(this.maxTurns, node.revision + 1);
    this.conclude(examine(subject, { seed, saved: node.parent }, within(subject, player, maxTurns)), node.parent);
    // A unit of its effort takes about four times as long as one of the quick pass.
    budget.spend(3 * (budget.spent - before));
  }

  /** Counts a trial, and keeps a failed one, with its turns from the first. */
  private conclude(trial: Trial, from: Node | undefined): void {
    const { result } = this;
    // One that plays no turn, as under `maxTurns: 0`, must still use something up.
    if (trial.turns.length === 0) this.subject.budget.spend(READ_EFFORT);
    this.turns += Math.max(1, trial.turns.length);
    result.turns += trial.turns.length;
    if (trial.isOver && !this.hasEnded) result.finished++;
    this.hasEnded ||= trial.isOver;
    if (!hasFailed(trial)) return;
    const stretches = [trial.turns];
    for (let node = from; node; node = node.parent) stretches.push(turnsTo(node));
    this.failure ??= { ...trial, turns: stretches.reverse().flat() };
  }
}

function turnsTo({ turns, revision, parent }: Node): TurnRecord[] {
  return turns.slice(0, revision - (parent?.revision ?? 0));
}
