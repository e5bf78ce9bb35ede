/**
 * Chooses the states to play on from. A state has news if a fact that just became true has not been seen in this beam:
 * alone, beside another fact, or beside a tier, which is all the slow facts together. So a hero who picks up a key walks the
 * whole map once more. News counts for less the more its topic has had, and holding rare facts counts too.
 */
import { log, pow } from '../../../mechanics/math/powers.js';
import { type Fact, factIn, type Kind, scramble, type Snapshot, TIER_RATES, Topic } from './facts.js';
import type { Variables } from './variables.js';

// The numbers in this folder were tuned on games such as those of test/corpus. `npm run bench -- explore` shows what a
// change does.

/** Of a state's facts, only the most telling are paired. */
const MOST_CHANGED = 10;
const MOST_HELD = 24;

/** News of a fact alone counts this many times as much as that of a pair. */
const ALONE = 3;

/** How the worth of holding a rare fact fades with each state chosen that holds it too. */
const FADING = 0.15;

/** News that would count for less than this is not looked for. */
const LEAST_WEIGHT = 0.05;

/** This many states go on without any news, to wait for a guard to pass or a crop to ripen. */
const KEPT_WITHOUT_NEWS = 4;

/** What has been seen is kept in a table of this many bits of address, where a newer hash may oust an older. */
const TABLE_BITS = 18;

export interface Rating {
  facts: Snapshot;
  rare: readonly Fact[];
  /** Its news is the stretch from here to there in the round's lists. */
  from: number;
  to: number;
  score: number;
}

export class Novelty {
  /** How many hashes have been looked up. */
  looks = 0;
  private readonly seen = new Int32Array(1 << TABLE_BITS);
  private readonly tiers = TIER_RATES.map(() => new Topic());
  private beam = 0;
  private chosen = 1;
  private salt = 0;
  /** The news of all the states rated in this round. */
  private readonly hashes: number[] = [];
  private readonly topics: Topic[] = [];
  private readonly weights: number[] = [];
  private count = 0;

  constructor(private readonly variables: Variables) {}

  /** Everything is news again. What has been learnt of rarity stays. */
  beginBeam(): void {
    this.beam++;
  }

  /** `actors` stands for who acts: what is old for one seat is news for the next, which may carry it further. */
  rate(facts: Snapshot, before: Snapshot, actors: number): Rating {
    const changed: Fact[] = [];
    const held: Fact[] = [];
    const rare: Fact[] = [];
    const sums = TIER_RATES.map((_, tier) => tier);
    for (const variable of this.variables.ranked) {
      const fact = facts[variable.index]!;
      const isChanged = fact !== factIn(before, variable);
      if (!isChanged && fact === variable.first) continue;
      if (fact.round !== this.variables.round) this.rateFact(fact);
      if (isChanged ? changed.length < MOST_CHANGED : held.length < MOST_HELD) (isChanged ? changed : held).push(fact);
      if (fact === variable.first) continue;
      if (fact.rarity > 0.1) rare.push(fact);
      for (let { tier } = variable; tier < sums.length; tier++) sums[tier] = ((sums[tier]! + fact.code) << 1) >> 1;
    }

    const from = this.count;
    this.salt = actors + scramble(this.beam);
    for (let tier = 0; tier < sums.length; tier++) this.look(sums[tier]!, this.tiers[tier]!, 1);
    for (const fact of changed) {
      const { code } = fact;
      const { kind, weight, owner } = fact.variable;
      this.look(code, kind.alone, ALONE * weight);
      for (let tier = 0; tier < sums.length; tier++) this.look(code - sums[tier]! + 1, kind.inTier[tier]!, weight);
      for (const { code: other, variable, surprise } of held) {
        this.look(code + other, topicOf(kind, variable.kind, variable.owner === owner), weight * surprise);
      }
    }
    return { facts, rare, from, to: this.count, score: 0 };
  }

  /** Ends the round. Takes the best, then the best given what that one shows, and so on, so that those chosen differ. */
  choose<Candidate extends Rating>(candidates: Candidate[], width: number): Candidate[] {
    const chosen: Candidate[] = [];
    for (const candidate of candidates) this.rescore(candidate);
    candidates.sort((a, b) => a.score - b.score);
    while (candidates.length > 0 && chosen.length < width) {
      // Scores only fall, so one that still leads once it is brought up to date is the best.
      const best = candidates.pop()!;
      this.rescore(best);
      let place = candidates.length;
      while (place > 0 && candidates[place - 1]!.score > best.score) place--;
      if (place < candidates.length) candidates.splice(place, 0, best);
      else if (best.from === best.to && chosen.length >= KEPT_WITHOUT_NEWS) break;
      else {
        this.mark(best);
        chosen.push(best);
      }
    }
    this.count = 0;
    return chosen;
  }

  /** A fact is rare if it is held less than its variable's other values, and surprising if few turns bring it about. */
  private rateFact(fact: Fact): void {
    const { kind, worth, facts } = fact.variable;
    const share = ((fact.holders + 1) * facts!.size) / this.chosen;
    const wait = (this.variables.turns + 100) / ((fact.arrivals + 5) * facts!.size);
    fact.rarity = share < 1 ? -worth * log(share) * (1.05 - this.variables.rateOf(kind)) : 0;
    fact.surprise = worth * pow(1 + worth * wait, 1 / 3);
    fact.round = this.variables.round;
    fact.picks = 0;
  }

  private look(code: number, topic: Topic, weight: number): void {
    if (weight < LEAST_WEIGHT) return;
    const hash = scramble(code + this.salt);
    this.looks++;
    if (this.seen[slotOf(hash)] === hash) return;
    if (topic.beam !== this.beam) topic.marks = 0;
    topic.beam = this.beam;
    const place = this.count++;
    this.hashes[place] = hash;
    this.topics[place] = topic;
    this.weights[place] = weight;
  }

  /** Also drops the news that a state chosen meanwhile has shown. */
  private rescore(rating: Rating): void {
    const { seen, hashes, topics, weights } = this;
    let news = 1e-9;
    let kept = rating.from;
    for (let place = kept; place < rating.to; place++) {
      const hash = hashes[place]!;
      if (seen[slotOf(hash)] === hash) continue;
      hashes[kept] = hash;
      news += (weights[kept] = weights[place]!) / ((topics[kept] = topics[place]!).marks + 1);
      kept++;
    }
    let score = log(news);
    for (const { rarity, picks } of rating.rare) score += rarity / (1 + FADING * picks);
    rating.to = kept;
    rating.score = score;
  }

  private mark({ facts, rare, from, to }: Rating): void {
    this.chosen++;
    for (const fact of facts) fact.holders++;
    for (const fact of rare) fact.picks++;
    for (let place = from; place < to; place++) {
      const hash = this.hashes[place]!;
      this.seen[slotOf(hash)] = hash;
      this.topics[place]!.marks++;
    }
  }
}

function slotOf(hash: number): number {
  return (hash << 1) >>> (32 - TABLE_BITS);
}

/** Two fields of one object, such as a runner's cell and the flag that it carries, are a topic of their own. */
function topicOf(one: Kind, other: Kind, haveOneOwner: boolean): Topic {
  if (one.id < other.id) return topicOf(other, one, haveOneOwner);
  return (one.beside[2 * other.id + Number(haveOneOwner)] ??= new Topic());
}
