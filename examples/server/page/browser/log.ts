import { html, nothing, type TemplateResult } from 'lit-html';
import { RULES } from './cards.js';
import type { Scene } from './scene.js';
import { tell } from './words.js';

/** Every move of the game, newest first. Those since this seat's last are marked, however long it was away. */
export function log(scene: Scene): TemplateResult {
  const moves = scene.connection.views.map(({ turn }) => turn.board.events).filter((events) => events.length > 0);
  const myLast = moves.findLastIndex(([move]) => move?.seat === scene.me);
  const entries = moves.map(
    (events, index) =>
      html`<li class=${index > myLast ? 'new' : ''}>${events.map((event) => html`<p>${tell(event, scene)}</p>`)}</li>`,
  );
  return html`<h2>What happened</h2>
    ${moves.length === 0 ? html`<p>Nothing yet.</p>` : nothing}
    <ol class="log" reversed tabindex="0" aria-label="Moves, newest first">
      ${entries.reverse()}
    </ol>
    <details ?open=${moves.length < 2}>
      <summary>The rules</summary>
      ${RULES}
    </details>`;
}
