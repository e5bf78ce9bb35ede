/** The shortest known route to each fact, and which of them most deserve a return or a closer look. */
import { randomFloat } from '../../../mechanics/random/draw.js';
import type { RandomState } from '../../../mechanics/random/state.js';
import type { Fact, Kind } from './facts.js';
import type { Variables } from './variables.js';
import type { Route } from './routes.js';

export interface Landmark {
  readonly fact: Fact;
  route: Route;
  returns: number;
}

export class Landmarks {
  private readonly byFact = new Map<Fact, Landmark>();
  private readonly returns = new Map<Kind, number>();

  constructor(
    private readonly variables: Variables,
    private readonly random: RandomState,
  ) {}

  get size(): number {
    return this.byFact.size;
  }

  /** Notes that the last turns of `route` made `fact` true. Returns whether nothing had before. */
  note(fact: Fact, route: Route): boolean {
    // Every game starts with it, so it is no achievement.
    if (fact === fact.variable.first) return false;
    const landmark = this.byFact.get(fact);
    if (!landmark) this.byFact.set(fact, { fact, route, returns: 0 });
    else if (landmark.route.isOver === route.isOver ? route.length < landmark.route.length : !route.isOver)
      landmark.route = route;
    return !landmark;
  }

  /** Chooses one to play on from. Returns are spread over facts and kinds, so that no counter or board takes them all. */
  chooseReturn(): Landmark | undefined {
    let best: Landmark | undefined;
    let least = Infinity;
    for (const landmark of this.byFact.values()) {
      const { fact, route, returns } = landmark;
      const overuse = (1 + returns) ** 2 * (1 + this.returnsTo(fact)) * (0.5 + randomFloat(this.random));
      const cost = route.isOver ? Infinity : this.commonnessOf(fact) * overuse;
      if (cost < least) [best, least] = [landmark, cost];
    }
    if (!best) return undefined;
    best.returns++;
    this.returns.set(best.fact.variable.kind, this.returnsTo(best.fact) + 1);
    return best;
  }

  /** The routes that have yet to be put under every law, the most remarkable first. */
  unexamined(): Route[] {
    return [...this.byFact.values()]
      .filter(({ fact, route }) => !route.isExamined && !fact.variable.kind.isMuted)
      .map(({ fact, route }) => ({ route, commonness: this.commonnessOf(fact) }))
      .sort((a, b) => a.commonness - b.commonness)
      .map(({ route }) => route);
  }

  private returnsTo({ variable }: Fact): number {
    return this.returns.get(variable.kind) ?? 0;
  }

  /** Least for a fact that is seldom reached, of a kind that has few and changes seldom, as a last key is. */
  private commonnessOf({ variable: { kind, steering }, arrivals }: Fact): number {
    if (kind.isMuted) return Infinity;
    return ((arrivals + 2) * (kind.facts + 1) * (0.02 + this.variables.rateOf(kind))) / steering;
  }
}
