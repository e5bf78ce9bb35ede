/** All that is known of the selected job: why it ran or did not, what is in it, and what came of it. */
import { html, nothing, type TemplateResult } from 'lit-html';
import { repeat } from 'lit-html/directives/repeat.js';
import type { Known, Unrun } from './causes.js';
import { fields } from './fields.js';
import type { Inspector } from './inspector.js';
import { jobLine, jobLink, jobList } from './jobs.js';
import { nameOf } from './words.js';

/** A longer chain shows its seed and this many of its last links. */
const LAST_LINKS = 8;

/** What a step did, in a game's own words. */
type Tell = (step: number) => string;

export function why(inspector: Inspector | undefined, hint: string, tell?: Tell): TemplateResult {
  const selected = inspector?.selected;
  if (!selected) {
    return html`<section class="why">
      <h2>${inspector?.search.foundNothing ? 'No such job' : 'Why?'}</h2>
      <p class="hint">${inspector?.search.foundNothing ? whyNotFound(inspector) : hint}</p>
    </section>`;
  }
  const ran = selected.fate === 'ran';
  return html`<section class="why">
      <h2>Why <code>${nameOf(selected.job)}</code> ${ran ? 'ran' : 'did not run'}</h2>
      ${ran ? nothing : html`<p>${whyNotRun(inspector, selected)}</p>`} ${chain(inspector, selected, tell)}
    </section>
    ${fields(selected.job, inspector.folds)}
    ${ran ? jobList(inspector, 'effects', 'Its effects', [...selected.effects, ...selected.unrun]) : nothing}
    ${jobList(inspector, 'duplicates', 'Rejected because of it', selected.duplicates)}`;
}

function chain(inspector: Inspector, selected: Known, tell: Tell | undefined): TemplateResult {
  const [seed, ...links] = selected.fate === 'ran' ? inspector.chain : [...inspector.chain, selected];
  const { shown, more } = inspector.folds.fold('chain', links.length, LAST_LINKS);
  const link = (known: Known): TemplateResult =>
    html`<li>
      ${jobLine(inspector, known)} ${tell && known.fate === 'ran' ? html`<p>${tell(known.step)}</p>` : nothing}
    </li>`;
  return html`<ol class="chain">
    ${link(seed!)} ${more} ${repeat(links.slice(links.length - shown), (known) => known, link)}
  </ol>`;
}

function whyNotRun(inspector: Inspector, { fate, job, original }: Unrun): unknown {
  switch (fate) {
    case 'rejected':
      return html`Its policy is <code>${job.policy}</code>, and ${jobLink(inspector, original!)}
        ${job.policy === 'once' ? 'had already been accepted' : 'was already waiting'}.`;
    case 'deferred':
      return 'It was deferred: handed back for a later turn.';
    case 'over the limit':
      return 'It was next when the cascade reached its limit.';
    case 'paused':
      return 'It paused the cascade, and runs again when that is resumed.';
    case 'waiting':
      return 'It is waiting for the cascade to be resumed.';
  }
}

function whyNotFound({ report }: Inspector): string {
  if (report.limit) return 'None ran before the limit. It may have been waiting still.';
  return report.trace.some(({ duplicates, deferred }) => duplicates ?? deferred)
    ? 'None ran, was rejected or was deferred, so no rule enqueued it.'
    : `None ran. If this was recorded with trace: 'full', no rule enqueued it; if not, it may have been rejected as a duplicate.`;
}
