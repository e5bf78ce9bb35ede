import { askBeforeLeaving, ignoreRepeats, keepFocusForKeyboards } from './input.js';
import { readLink } from './link.js';
import { showLobby } from './lobby.js';
import { mendedLink, type Notice } from './notice.js';
import { Table } from './table.js';

/** Why an address that is no link, and not the lobby's either, opens no game. */
function faultOfAddress({ pathname, hash }: Location): Notice {
  // Some programs drop a link's #, and some escape it.
  const meant = readLink(pathname.replace(/^\/(%23)?/, ''));
  if (meant) return mendedLink('That link has lost its #.', meant);
  if (pathname !== '/') return 'There is no page at that address. Check the link, or start a game.';
  return hash ? 'That link is not whole. Ask for it again, or start a game.' : '';
}

document.body.replaceChildren();
ignoreRepeats();
keepFocusForKeyboards();
const link = readLink(location.hash.slice(1));
const table = link && new Table(link);
if (!table) showLobby(faultOfAddress(location));
askBeforeLeaving(() => table?.isInPlay ?? false);
