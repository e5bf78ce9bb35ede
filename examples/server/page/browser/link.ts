/** A link opens one seat. It is all in the fragment, which a browser sends to no server. */
import { type Seat, SEATS } from '../../../duel/table.js';

export interface Link {
  sessionId: string;
  seat: Seat;
  token: string;
}

export const writeLink = ({ sessionId, seat, token }: Link): string =>
  `${location.origin}/#${sessionId}/${seat}/${token}`;

export function readLink(): Link | undefined {
  const [, sessionId, name, token] = /^#([\w-]+)\/(\w+)\/([\w-]+)$/.exec(location.hash) ?? [];
  const seat = SEATS.find((each) => each === name);
  return sessionId && seat && token ? { sessionId, seat, token } : undefined;
}

/** The server gives the tokens out once, so the creator's browser keeps the friend's link. */
export const keepInvitation = (link: Link): void => localStorage.setItem(`invite ${link.sessionId}`, writeLink(link));

export const invitationFrom = ({ sessionId, seat }: Link): string | null =>
  seat === 'north' ? localStorage.getItem(`invite ${sessionId}`) : null;
