import { html, render } from 'lit-html';
import { CARDS, FULL_DECK } from '../../../duel/table.js';
import type { CreatedSession } from '../../app.js';
import { cardFace, RULES } from './cards.js';
import { type Link, writeLink } from './link.js';
import { alertBox, type Notice } from './notice.js';

type Game = 'duel' | 'duel-bot';

const PATIENCE_MS = 20_000;

/** By the name of what `fetch` and `json` throw, since each browser has its own words for it. */
const CAUSES: Record<string, string> = {
  TypeError: 'the server is down, or you are offline',
  TimeoutError: 'the server did not answer in time',
  SyntaxError: 'something other than the server answered, such as a network’s sign-in page',
};

async function createGame(game: Game): Promise<Link> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const response = await fetch('/v1/sessions', { method: 'POST', body: JSON.stringify({ game }), signal });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const { sessionId, extensions } = (await response.json()) as CreatedSession;
  const { north, south } = extensions.tokens;
  return { sessionId, seat: 'north', token: north!, friendToken: game === 'duel' ? south : undefined };
}

/** The buttons stay off from the click until the table takes the lobby's place, so that one click makes one game. */
function start(game: Game): void {
  showLobby('', true);
  // The Back button may bring this page back as it was left.
  addEventListener('pageshow', () => showLobby(''), { once: true });
  createGame(game).then(
    (link) => location.assign(writeLink(link)),
    (error: Error) => showLobby(`The game could not be started: ${CAUSES[error.name] ?? error.message}. Try again.`),
  );
}

export function showLobby(notice: Notice, isStarting: boolean = false): void {
  render(
    html`<main class="lobby">
      <h1>The duel</h1>
      <p>A card game for two, where one ability sets off the next.</p>
      ${alertBox(notice)}
      <div class="buttons">
        <button class="primary" ?disabled=${isStarting} @click=${() => start('duel')}>Play a friend</button>
        <button class="primary" ?disabled=${isStarting} @click=${() => start('duel-bot')}>Play the bot</button>
        <span role="status">${isStarting ? 'Dealing…' : ''}</span>
      </div>
      ${RULES}
      <div class="row">
        ${[...new Set(FULL_DECK)].map((card) => html`<div class="card ${card}">${cardFace(card, CARDS[card].health)}</div>`)}
      </div>
    </main>`,
    document.body,
  );
}
