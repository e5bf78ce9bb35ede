import { html, nothing, type TemplateResult } from 'lit-html';
import { levels } from '../../vault/levels.js';
import { describeRefusal } from '../../vault/view/labels.js';
import type { Table } from './table.js';

/** One line on what the last input led to. */
export function status(table: Table): TemplateResult {
  const [tone, text] = news(table);
  const next = levels[levels.indexOf(table.level) + 1];
  return html`<div class="status ${tone}">
    <p role="status">${text}</p>
    ${
      table.match.world.status === 'won' && next
        ? html`<button @click=${() => table.start(next.id, table.mode)}>Next level</button>`
        : nothing
    }
  </div>`;
}

function news({ match, problem }: Table): [tone: 'good' | 'bad' | 'waiting' | 'plain', text: string] {
  const { world, recording, refusals, revision } = match;
  if (problem) return ['bad', problem];
  if (world.status === 'won') return ['good', `Won in ${world.turn} turns.`];
  if (world.status === 'lost') return ['bad', `Lost: ${world.turn < world.limit ? 'a thief fell' : 'time ran out'}.`];
  if (refusals.length > 0) return ['bad', `Refused: ${refusals.map(describeRefusal).join(', and ')}.`];
  const pending = match.seats.map((seat) => match.read(seat)).find((result) => result.kind === 'pending');
  if (pending) {
    const { submittedParticipants: submitted, awaitingParticipants: awaited } = pending;
    return ['waiting', `Pending: ${submitted.join()} has chosen; waiting for ${awaited.join()}.`];
  }
  if (recording?.limit) return ['bad', `Turn ${world.turn + 1} hit the limit, and was not played.`];
  return [
    'plain',
    revision > 0 ? `Turn ${world.turn} resolved.` : 'Drop every relic down the chute, then reach your exit.',
  ];
}
