/** What a report says of the cascade as a whole. */
import { html, nothing, type TemplateResult } from 'lit-html';
import type { SettlementJob } from 'quiesce';
import type { Inspector } from './inspector.js';
import { jobLink, jobList } from './jobs.js';
import { choose } from './panel.js';
import { count, nameOf } from './words.js';

/** Why the cascade stopped short, if it did. */
export function stopNote(inspector: Inspector, outcome = ''): TemplateResult | typeof nothing {
  const { report, causes } = inspector;
  if (!causes.next) return nothing;
  const [steps, next] = [count(report.steps, 'step'), jobLink(inspector, causes.next)];
  if (!report.limit) {
    return html`<section class="notice waiting">
      <h2>This turn is paused</h2>
      <p>After ${steps}, ${next} asked for an answer.</p>
    </section>`;
  }
  return html`<section class="notice bad" role="alert">
    <h2>This turn never settled</h2>
    ${loop(inspector, report.limit.cycle, report.limit.byKind)}
    <p>It hit its limit of ${steps} with ${next} still to run. ${outcome}</p>
  </section>`;
}

function loop(inspector: Inspector, cycle: readonly SettlementJob[], byKind: boolean): TemplateResult {
  if (cycle.length === 0) {
    return inspector.causes.ran.length === 0
      ? html`<p>Run it with its trace on to look for a loop.</p>`
      : html`<p>No loop was found, so the limit may be too low.</p>`;
  }
  const selectLast = ({ kind, key }: SettlementJob): void =>
    choose(
      inspector,
      [...inspector.loop].findLast(({ job }) => job.kind === kind && job.key === key),
    );
  const link = (job: SettlementJob): TemplateResult =>
    html`<li>
      <button class="link" @click=${() => selectLast(job)}><code>${nameOf(job)}</code></button>
    </li>`;
  return html`<p>
      ${byKind ? 'These kinds repeat, but the keys differ, so it may only be a long chain:' : 'This may be a loop:'}
    </p>
    <ol class="cycle">
      ${inspector.folds.list('cycle', cycle, 12, link)}
      <li class="hint">and ${byKind ? 'on, with other keys' : 'round again'}</li>
    </ol>`;
}

/** The jobs that are left for later. */
export function laterNotes(inspector: Inspector): unknown[] {
  return [
    jobList(inspector, 'queue', 'Still waiting, in the order they will run', inspector.causes.waiting),
    jobList(inspector, 'deferred', 'Deferred to a later turn', inspector.causes.deferred),
  ];
}
