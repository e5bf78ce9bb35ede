/** The Play tab. */
import { html, nothing, type TemplateResult } from 'lit-html';
import { boardOf, tileAt } from '../../vault/board.js';
import type { View } from '../../vault/world.js';
import { board } from '../board/board.js';
import { boardLegend } from '../board/legend.js';
import { auditNote } from '../trace/audit.js';
import { jobLine } from '../trace/jobs.js';
import { count } from '../trace/words.js';
import { laterNotes, stopNote } from '../trace/notes.js';
import { panel } from '../trace/panel.js';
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
  const footer = match.digest && html`<footer class="hint">Digest <code id="digest">${match.digest}</code></footer>`;
  return html`<main class="play" tabindex="-1" @pointerup=${releaseFocus}>
    ${toolbar(table)}
    <section class="stage card">
      <header>
        <h2>${level.title} <small>${level.hint}</small></h2>
        <p class="goal">${goalOf(view)}</p>
        <p class="clock hint">Turn ${match.world.turn} of ${level.limit}</p>
      </header>
      <div class="scene">${board(view, review)} ${status(table)}</div>
      ${seats(table, view)} ${boardLegend(view)}
    </section>
    ${review ? timeline('Last turn', review.inspector) : firstTurn(table)}
    ${panel(review?.inspector, [review ? notes(review) : why(undefined, HINT), footer])}
  </main>`;
}

function goalOf({ loot }: View): string {
  return loot > 0 ? `${count(loot, 'relic')} down the chute, then exit` : 'reach your exit';
}

function firstTurn(table: Table): TemplateResult {
  return html`<section class="timeline card blank">
    <h2>Make a move, and its turn appears here</h2>
    <p>Each wave of jobs is a column, with arrows from cause to effect.</p>
    <div>
      <button class="primary" @click=${() => table.demonstrate()}>Show me a chain reaction</button>
    </div>
  </section>`;
}

function notes(review: Review): unknown[] {
  const { inspector } = review;
  return [
    stopNote(inspector, 'The game is as it was before the turn.'),
    why(inspector, HINT, (step) => review.tell(step)),
    story(review),
    laterNotes(inspector),
    inspector.findings.all.length > 0 ? auditNote(inspector) : nothing,
  ];
}

/** In a player's words, what happened at the cell that was asked about; with nothing selected, the whole turn. */
function story(review: Review): TemplateResult | typeof nothing {
  const { cell, inspector, recording } = review;
  if (cell === undefined && (inspector.selected || recording.trace.length === 0)) return nothing;
  const steps = cell === undefined ? recording.trace.map(({ step }) => step) : review.stepsByCell.get(cell)!;
  const line = (step: number): TemplateResult =>
    html`<li>${jobLine(inspector, inspector.causes.byStep.get(step)!, review.tell(step))}</li>`;
  return html`<section class="story">
    <h2>What happened${cell === undefined ? '' : ` at ${tileAt(boardOf(review.view), cell).name}`}</h2>
    <ul>
      ${inspector.folds.list('story', steps, 12, line)}
    </ul>
  </section>`;
}

/** The graph and the slider take the arrow keys while they have the focus, and a click should not cost a player those. */
function releaseFocus(): void {
  document.querySelector<HTMLElement>(':is(trace-graph, [type=range]):focus')?.blur();
}
