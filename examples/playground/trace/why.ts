/** All that is known of the selected job: why it ran or did not, what is in it, and what came of it. */
import { html, nothing, type TemplateResult } from 'lit-html';
import { repeat } from 'lit-html/directives/repeat.js';
import { findingList } from './audit.js';
import type { Known, Unrun } from './causes.js';
import { fields } from './fields.js';
import type { Inspector } from './inspector.js';
import { jobLine, jobLink, jobList } from './jobs.js';
import type { Report } from './report.js';
import { nameOf } from './words.js';

/** A longer chain shows its seed and this many of its last links. */
const LAST_LINKS = 8;

/** What a step did, in a game's own words. */
type Tell = (step: number) => string;

export function why(inspector: Inspector | undefined, hint: string, tell?: Tell): TemplateResult {
  const selected = inspector?.selected;
  if (!selected) {
    return html`<section class="why">
      <h2>${inspector?.search.foundNothing ? 'No match' : 'Why?'}</h2>
      <p class="hint">${inspector?.search.foundNothing ? whyNotFound(inspector.report) : hint}</p>
    </section>`;
  }
  const ran = selected.fate === 'ran';
  return html`<section class="why">
      <h2>Why <code>${nameOf(selected.job)}</code> ${ran ? 'ran' : 'did not run'}</h2>
      ${ran ? nothing : html`<p>${whyNotRun(inspector, selected)}</p>`}
      ${findingList(inspector, inspector.findings.about(selected))} ${chain(inspector, selected, tell)}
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

/** Says which jobs the file leaves out, and never that a rule did not ask for one. */
function whyNotFound({ trace, steps, limit, isBare, mayLackDuplicates }: Report): string {
  const sentences = [
    'No job in this file has all of those words.',
    trace.length < steps && 'It does not list the jobs that ran, since the trace was off.',
    isBare && 'A trace alone may leave out jobs that were deferred or still waiting: save the whole result.',
    limit && 'It does not list the jobs that still waited at the limit.',
    mayLackDuplicates && `Rejected jobs are listed only with trace: 'full'.`,
  ];
  return sentences.filter(Boolean).join(' ');
}
