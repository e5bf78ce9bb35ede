import { html, nothing, type TemplateResult } from 'lit-html';
import { THIEF_HP, thiefOf, type View } from '../../vault/world.js';
import { icon, iconButton } from '../icons.js';
import type { Move, Table } from './table.js';

const MOVES: Move[] = ['north', 'wait', 'west', 'south', 'east'];

/** What `keys.ts` gives each seat. */
const KEY_HINTS = [html`<kbd>WASD</kbd> move <kbd>E</kbd> wait`, html`<kbd>arrows</kbd> move <kbd>/</kbd> wait`];

/** A card for each seat: how its thief is doing in `view`, where its command stands, and its buttons. */
export function seats(table: Table, view: View): TemplateResult {
  return html`<div class="seats">
    ${table.match.seats.map((seat, index) => card(table, view, seat, index))}
    <p class="keys hint"><kbd>Shift</kbd> + move throws</p>
  </div>`;
}

function card(table: Table, view: View, seat: string, index: number): TemplateResult {
  const { id, hp, holding, dizzy } = thiefOf(view, seat)!;
  const { kind, extensions } = table.match.read(seat);
  const { over, yourTurn } = extensions.session;
  const isPlayer = table.players.includes(seat);
  const standing = !isPlayer ? 'bot' : kind === 'pending' ? 'pending' : 'to move';
  const notes = [holding ? `holds the ${holding}` : 'empty-handed', dizzy > 0 && 'dizzy'];
  return html`<section class="seat ${id}" aria-label=${seat}>
    <header>
      <h2>${seat}</h2>
      ${over ? nothing : html`<span class="badge ${kind}">${standing}</span>`}
    </header>
    <p class="hint">
      <span class="hearts" role="img" aria-label="Health ${hp} of ${THIEF_HP}">
        ${Array.from({ length: THIEF_HP }, (_, heart) => html`<i class=${heart < hp ? 'full' : ''}>${icon('heart')}</i>`)}
      </span>
      ${notes.filter(Boolean).join(', ')}
    </p>
    ${
      isPlayer
        ? html`${pad(table, seat, yourTurn)}
            <p class="keys hint">${KEY_HINTS[index]}</p>`
        : nothing
    }
  </section>`;
}

function pad(table: Table, seat: string, enabled: boolean): TemplateResult {
  return html`<div class="pad">
    <button aria-pressed=${table.aiming.has(seat)} aria-disabled=${!enabled} @click=${() => enabled && table.aim(seat)}>
      Throw
    </button>
    ${MOVES.map((move) => iconButton(move, move, () => table.play(seat, move), enabled))}
  </div>`;
}
