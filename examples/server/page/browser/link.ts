/** A link opens one seat. It is all in the fragment, which a browser sends to no server, so the page stores nothing. */
import { type Seat, SEATS } from '../../../duel/table.js';

export interface Link {
  sessionId: string;
  seat: Seat;
  token: string;
  /** The server gives the tokens out once, so the creator's link keeps the friend's too. */
  friendToken?: string | undefined;
}

/** Whatever follows a mark is ignored, since a chat leaves the end of a sentence on a link. */
const LINK = /^([\w-]+)\/(\w+)\/([\w-]{43})(?:\/([\w-]{43}))?(?!\/?[a-z\d])/i;

export function writeLink({ sessionId, seat, token, friendToken }: Link): string {
  return `${location.origin}/#${[sessionId, seat, token, friendToken].filter(Boolean).join('/')}`;
}

/** `text` is what follows the `#`. */
export function readLink(text: string): Link | undefined {
  const [, sessionId, name, token, friendToken] = LINK.exec(text) ?? [];
  const seat = SEATS.find((each) => each === name);
  return sessionId && seat && token ? { sessionId, seat, token, friendToken } : undefined;
}
