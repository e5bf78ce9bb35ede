import { html, render } from 'lit-html';
import { CARDS, FULL_DECK } from '../../../duel/table.js';
import type { CreatedSession } from '../../app.js';
import { cardFace, RULES } from './cards.js';
import { keepInvitation, writeLink } from './link.js';

async function start(game: 'duel' | 'duel-bot'): Promise<void> {
  const response = await fetch('/v1/sessions', { method: 'POST', body: JSON.stringify({ game }) });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const { sessionId, extensions } = (await response.json()) as CreatedSession;
  if (game === 'duel') keepInvitation({ sessionId, seat: 'south', token: extensions.tokens.south! });
  location.assign(writeLink({ sessionId, seat: 'north', token: extensions.tokens.north! }));
}

export function showLobby(problem: string): void {
  const fail = (error: Error): void => showLobby(`The game could not be started: ${error.message}. Try again.`);
  render(
    html`<main class="lobby">
      <h1>The duel</h1>
      <p>A card game for two, where one ability sets off the next.</p>
      <div class="buttons">
        <button class="primary" @click=${() => start('duel').catch(fail)}>Play a friend</button>
        <button class="primary" @click=${() => start('duel-bot').catch(fail)}>Play the bot</button>
      </div>
      <p class="alert" role="alert">${problem}</p>
      ${RULES}
      <div class="row">
        ${[...new Set(FULL_DECK)].map((card) => html`<div class="card ${card}">${cardFace(card, CARDS[card].health)}</div>`)}
      </div>
    </main>`,
    document.body,
  );
}
