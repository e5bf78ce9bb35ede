/** The shortest known trail to each fact, and which of them most deserve a closer look. */
import type { Fact } from './facts.js';
import type { Trail } from './trails.js';
import type { Variables } from './variables.js';

export class Landmarks {
  private readonly trails = new Map<Fact, Trail>();

  constructor(private readonly variables: Variables) {}

  get size(): number {
    return this.trails.size;
  }

  /** Notes that the last turns of `trail` made `fact` true. Returns whether nothing had before. */
  note(fact: Fact, trail: Trail): boolean {
    // Every game starts with it, so it is no achievement.
    if (fact === fact.variable.first) return false;
    const known = this.trails.get(fact);
    const isBetter = !known || (known.isOver === trail.isOver ? trail.length < known.length : !trail.isOver);
    if (isBetter) this.trails.set(fact, trail);
    return !known;
  }

  /** The trails that have yet to be put under every law, the most remarkable first. */
  unexamined(): Trail[] {
    return [...this.trails]
      .filter(([fact, trail]) => !trail.isExamined && !fact.variable.kind.isMuted)
      .map(([fact, trail]) => ({ trail, commonness: this.commonnessOf(fact) }))
      .sort((a, b) => a.commonness - b.commonness)
      .map(({ trail }) => trail);
  }

  /** Least for a fact that is seldom reached, of a kind that has few and changes seldom, as a last key is. */
  private commonnessOf({ variable: { kind, steering }, arrivals }: Fact): number {
    return ((arrivals + 2) * (kind.facts + 1) * (0.02 + this.variables.rateOf(kind))) / steering;
  }
}
