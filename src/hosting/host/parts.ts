import type { GameRegistry } from '../../protocol/registry.js';
import type { Changes } from './changes.js';
import type { Clocks } from './clock.js';
import type { History } from './history.js';
import type { Pulse } from './pulse.js';
import type { Repository } from './repository.js';
import type { Views } from './views.js';
import type { Watchers } from './watchers.js';

/** What `createHost` makes once, and every request is served with. */
export interface HostParts {
  readonly registry: GameRegistry;
  readonly repository: Repository;
  readonly watchers: Watchers;
  readonly pulse: Pulse;
  readonly clocks: Clocks;
  readonly changes: Changes;
  readonly views: Views;
  readonly history: History;
}
