import type { GameRegistry } from '../../protocol/registry.js';
import type { Drafts } from './drafts.js';
import type { ExpiryParts } from './expiry.js';
import type { History } from './history.js';
import type { Views } from './views.js';
import type { Watchers } from './watchers.js';

/** What `createHost` makes once, and every request is served with. */
export interface HostParts extends ExpiryParts {
  readonly registry: GameRegistry;
  readonly watchers: Watchers;
  readonly views: Views;
  readonly history: History;
  readonly drafts: Drafts;
}
