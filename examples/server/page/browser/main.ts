import { readLink } from './link.js';
import { showLobby } from './lobby.js';
import { showTable } from './table.js';

addEventListener('hashchange', () => location.reload());

const link = readLink();
if (link) showTable(link);
else showLobby(location.hash ? 'That link is not whole. Ask for it again, or start a game.' : '');
