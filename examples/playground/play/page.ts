/** The Play tab. */
import { html, nothing, type TemplateResult } from 'lit-html';
import { boardOf, tileAt } from '../../vault/board.js';
import { board } from '../board/board.js';
import { boardLegend } from '../board/legend.js';
import { count, firstFew } from '../trace/jobs.js';
import { auditNote, deferredNote, limitNote } from '../trace/notes.js';
import { timeline } from '../trace/timeline.js';
import { why } from '../trace/why.js';
import type { Review } from './review.js';
import { seats } from './seats.js';
import { status } from './status.js';
import type { Table } from './table.js';
import { toolbar } from './toolbar.js';

const HINT = 'Select a job, or a marked cell of the board, to light up its chain of causes.';

export function playPage(table: Table): TemplateResult {
  const { match, level, review } = table;
  const view = review?.view ?? match.world;
  return html`<main class="play" @pointerup=${releaseFocus}>
    ${toolbar(table)}
    <section class="stage card">
      <header>
        <h2>${level.title} <small>${level.hint}</small></h2>
      </header>
      ${board(view, review)} ${status(table)} ${seats(table, view)} ${boardLegend(view)}
    </section>
    ${review ? timeline('Last turn', review.inspector) : firstTurn(table)}
    <aside class="card">
      ${review ? notes(review) : why(undefined, HINT)}
      <footer class="hint">
        Turn ${match.world.turn} of ${level.limit}, ${count(view.loot, 'relic')} to go
        ${match.digest ? html`<br />Digest <code id="digest">${match.digest}</code>` : nothing}
      </footer>
    </aside>
  </main>`;
}

function firstTurn(table: Table): TemplateResult {
  return html`<section class="timeline card blank">
    <h2>Make a move, and its turn appears here</h2>
    <p>Each wave of jobs is a column, with arrows from cause to effect.</p>
    <div><button class="primary" @click=${() => table.demonstrate()}>Show me a chain reaction</button></div>
  </section>`;
}

function notes(review: Review): unknown[] {
  const { inspector } = review;
  return [
    limitNote(inspector, 'The game is as it was before the turn.'),
    why(inspector, HINT, (step) => review.tell(step)),
    deferredNote(inspector),
    story(review),
    inspector.findings.length > 0 ? auditNote(inspector) : nothing,
  ];
}

/** In a player's words, what happened at the cell that was asked about; with nothing selected, the whole turn. */
function story(review: Review): TemplateResult | typeof nothing {
  const { cell, inspector, recording } = review;
  if (cell === undefined && (inspector.selected || recording.trace.length === 0)) return nothing;
  const steps = cell === undefined ? recording.trace.map(({ step }) => step) : review.stepsByCell.get(cell)!;
  const line = (step: number): TemplateResult =>
    html`<li>
      <button aria-current=${step === inspector.selected?.entry.step} @click=${() => inspector.select(step)}>
        ${review.tell(step)}<small>#${step}</small>
      </button>
    </li>`;
  return html`<section class="story">
    <h2>What happened${cell === undefined ? '' : ` at ${tileAt(boardOf(review.view), cell).name}`}</h2>
    <ul>
      ${firstFew(steps, 12, line)}
    </ul>
  </section>`;
}

/** The graph and the slider take the arrow keys while they have the focus, and a click should not cost a player those. */
function releaseFocus(): void {
  (document.activeElement as HTMLElement | null)?.blur();
}
