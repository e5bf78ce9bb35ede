/**
 * The states worth returning to. The first state to show a fact founds a region: the states in which that fact holds.
 * Within a region every other fact is new again, and the first state there to show it is a place. So a hero who picks
 * up a key walks the whole map once more.
 */
import { randomInt } from '../../../mechanics/random/draw.js';
import type { RandomState } from '../../../mechanics/random/state.js';
import type { TurnRecord } from '../../../session/session.js';
import type { SavedGame } from '../trial.js';
import { type Fact, type Kind, type Variable, type Variables } from './variables.js';

// The weights in this file were tuned on the games of test/corpus. `npm run bench -- explore` shows what a change does.

/** A state is filed in this many of its regions: the one being explored, and the rarest. */
const REGIONS_PER_STATE = 3;

/** A fact that changes in fewer turns than this is an event, such as a door that opens. */
const EVENT_RATE = 0.03;

/** A saved state, and the way to it. */
export interface Node extends SavedGame {
  parent: Node | undefined;
  /** Begins with the turns that lead here from the parent. */
  turns: readonly TurnRecord[];
  /** Its revision, and more where hunger is high or fuel low. Of two ways to a fact, the less worn is kept. */
  wear: number;
  regions: readonly Region[];
  /** How many openings it has, and how often play has returned to it. */
  choices: number;
  returns: number;
  isExamined: boolean;
}

interface Place {
  node: Node;
  /** What showed it to be new. An entrance has none. */
  fact: Fact | undefined;
  /** How often play has come by since. */
  passes: number;
}

export class Region {
  /** The first is its entrance. */
  places: Place[] = [];
  byFact: Map<Fact, Place> | undefined;
  turns = 0;
  /** How many times over its least tried place has had all its openings played. `Infinity` retires it. */
  rounds = 0;
  /** It is not entered afresh before it has had this many turns. */
  restsUntil = 0;
  /** Of a combined fact, as a logarithm. */
  dullness = 0;
  /** A turn of several seats that did not leave it. */
  steadyTurn: TurnRecord | undefined;

  constructor(
    /** The whole game is the region of no fact. */
    public fact: Fact | undefined,
    entrance: Node,
  ) {
    this.enterAt(entrance);
  }

  get entrance(): Node {
    return this.places[0]!.node;
  }

  /** Whether the state last read is in it. */
  get holds(): boolean {
    return this.fact?.variable.fact === this.fact;
  }

  enterAt(node: Node): void {
    this.places = [{ node, fact: undefined, passes: 0 }];
    this.byFact = undefined;
    this.rounds = 0;
  }
}

/** The regions of one kind of fact, which get their turns together so that no counter or board can take them all. */
interface Share {
  regions: Region[];
  turns: number;
  /** How well its least known region was known, when last asked. */
  familiarity: number;
}

export class Archive {
  /** How many facts have been found that are not noise. */
  discoveries = 0;
  private readonly regions = new Map<Fact, Region>();
  private readonly shares = new Map<Kind | undefined, Share>();

  constructor(
    private readonly variables: Variables,
    private readonly random: RandomState,
    readonly whole: Region,
  ) {
    this.shareOf(undefined).regions.push(whole);
  }

  /** Lends `explore` the region that most deserves it. It returns how many turns it played. */
  lend(explore: (region: Region) => number): void {
    const share = leastOf([...this.shares.values()], (one) => this.costOf(one));
    const region = this.leastKnown(share);
    const turns = explore(region);
    region.turns += turns;
    share.turns += turns;
    share.familiarity = this.familiarityOf(this.leastKnown(share));
  }

  /** Openings that were never played come first, and among them those of places that are near, quiet and telling. */
  choosePlace({ places }: Region): Node {
    const scoreOf = ({ node, fact, passes }: Place): number =>
      50 * roundsOf(node) +
      (5 * node.returns) / node.choices +
      0.2 * passes +
      0.1 * node.wear +
      (fact && !fact.variable.isTelling ? 30 : 0);
    return leastOf(sampleOf(places, this.random), scoreOf).node;
  }

  /**
   * To be called with the region's entrance just read. A review may have changed what its fact is called; it then takes
   * the new name, or retires if that has a region.
   */
  refresh(region: Region): void {
    const variable = region.fact?.variable;
    if (variable?.kind.role === 'combined') this.rate(region, variable);
    if (region.holds) return;
    const { fact } = variable!;
    if (fact && !this.regions.has(fact)) this.regions.set((region.fact = fact), region);
    else region.rounds = Infinity;
  }

  /**
   * Files the state last read, and returns whether it is new, in the game or in `explored`. `regions` holds those that it
   * has stayed in, and is brought up to date.
   */
  file(explored: Region, regions: Region[], wear: number, save: () => Node): boolean {
    const { fresh } = this.variables;
    const discoveriesBefore = this.discoveries;
    let event: Region | undefined;
    for (const fact of fresh) {
      const { variable } = fact;
      let region = this.regions.get(fact);
      if (region?.fact === fact) this.arrive(region, region !== explored, wear, save);
      else if (!region) {
        // The facts of one event share a region, named for the one that has the fewest rivals.
        const isEvent = this.isEvent(fact);
        region = (isEvent ? event : undefined) ?? new Region(fact, save());
        if (isEvent && variable.kind.facts < (event = region).fact!.variable.kind.facts) region.fact = fact;
        this.found(fact, region);
      }
      if (variable.isTelling && variable.kind.role !== 'combined' && !regions.includes(region)) regions.push(region);
    }
    if (regions.length > REGIONS_PER_STATE) {
      const rank = (region: Region): number => (region === explored ? -1 : arrivalsOf(region));
      regions.sort((a, b) => rank(a) - rank(b)).length = REGIONS_PER_STATE;
    }
    let isNew = this.discoveries > discoveriesBefore;
    for (const region of regions) {
      // Where nothing else is left to find, even the weather is news.
      const takesAmbient = region === explored && region.rounds > 0;
      for (const fact of fresh) {
        const { variable } = fact;
        if (variable.isNoise || variable.kind.isUnordered || variable.kind.role === 'combined') continue;
        if (variable === region.fact?.variable || (variable.isAmbient && !takesAmbient)) continue;
        if (markPlace(region, fact, wear, save) && region === explored) isNew = true;
      }
    }
    return isNew;
  }

  /** Of the many combinations, those of rare facts that were reached early come first. */
  private rate(region: Region, combined: Variable): void {
    region.dullness = this.variables.likelihoodOf(combined) + 0.1 * region.entrance.revision;
  }

  private isEvent({ variable }: Fact): boolean {
    const { changes, kind, isNoise } = variable;
    return changes < EVENT_RATE * this.variables.turns && !isNoise && !kind.isUnordered && kind.role !== 'combined';
  }

  private found(fact: Fact, region: Region): void {
    const { variable } = fact;
    const share = this.shareOf(variable.kind);
    this.regions.set(fact, region);
    share.regions.push(region);
    share.familiarity = 0;
    // Combinations never run out, so they are no discovery. A tally that commands steer may be the game's very progress.
    if (variable.kind.role === 'combined') this.rate(region, variable);
    else if (variable.kind.isTally ? !variable.isAmbient : !variable.isNoise) this.discoveries++;
  }

  /** The first way in may have been a doomed one, so a region that is played out starts again from the next. */
  private arrive(region: Region, isFromOutside: boolean, wear: number, save: () => Node): void {
    if (wear < region.entrance.wear) region.places[0]!.node = save();
    else if (isFromOutside && region.rounds > 0 && region.rounds < Infinity && region.turns > region.restsUntil) {
      region.enterAt(save());
      region.restsUntil = region.turns * 1.5;
    }
  }

  private shareOf(kind: Kind | undefined): Share {
    let share = this.shares.get(kind);
    if (!share) this.shares.set(kind, (share = { regions: [], turns: 0, familiarity: 0 }));
    return share;
  }

  /** A region is little known if it is hard to reach, has openings left, and is not far. */
  private familiarityOf(region: Region): number {
    const { fact, turns, rounds, entrance } = region;
    if (rounds === Infinity) return Infinity;
    const held = fact ? this.variables.turnsHeld(fact) : this.variables.turns;
    return 2 * arrivalsOf(region) + 0.05 * held + (0.3 + rounds) * turns + 200 * rounds + entrance.revision;
  }

  private leastKnown({ regions }: Share): Region {
    const scoreOf = (region: Region): number => Math.log(this.familiarityOf(region) + 30) + region.dullness;
    return leastOf(sampleOf(regions, this.random), scoreOf);
  }

  /** Kinds with few facts that change seldom, such as keys, come first. Noise comes last, but it does come. */
  private costOf({ regions, turns, familiarity }: Share): number {
    const variable = regions[0]!.fact?.variable;
    const kind = variable?.kind;
    const crowd = kind?.role === 'combined' ? Math.min(regions.length, 30) : regions.length;
    const cost = (familiarity + 30) * Math.sqrt((crowd + 2) * (turns + 1000));
    if (!kind) return cost;
    const noise = kind.isMuted ? 1000 : kind.isStamp ? 100 : kind.isTally ? (variable.isAmbient ? 30 : 5) : 1;
    return cost * noise * (kind.isUnordered ? 10 : 1) * (1 + (5 * kind.changes) / this.variables.turns);
  }
}

export function roundsOf({ returns, choices }: Node): number {
  return Math.floor(returns / choices);
}

function arrivalsOf({ fact }: Region): number {
  return fact ? fact.arrivals : 100;
}

/** Returns whether the region had no place for this fact. */
function markPlace(region: Region, fact: Fact, wear: number, save: () => Node): boolean {
  const place = (region.byFact ??= new Map<Fact, Place>()).get(fact);
  if (place) {
    place.passes++;
    if (wear < place.node.wear) place.node = save();
    return false;
  }
  const added = { node: save(), fact, passes: 0 };
  region.byFact.set(fact, added);
  region.places.push(added);
  if (region.rounds < Infinity) region.rounds = 0;
  return true;
}

/** All of a short list. Of a long one, the newest and an even spread of the rest, so that choosing stays cheap. */
function sampleOf<Item>(items: readonly Item[], random: RandomState): readonly Item[] {
  if (items.length <= 64) return items;
  const stride = Math.ceil(items.length / 48);
  const sample: Item[] = [];
  for (let index = randomInt(random, 0, stride - 1); index < items.length - 16; index += stride)
    sample.push(items[index]!);
  return sample.concat(items.slice(-16));
}

/** The last of those with the least score. */
function leastOf<Item>(items: readonly Item[], scoreOf: (item: Item) => number): Item {
  let best = items[0] as Item;
  let least = Infinity;
  for (const item of items) {
    const score = scoreOf(item);
    if (score > least) continue;
    best = item;
    least = score;
  }
  return best;
}
