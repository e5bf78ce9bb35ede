import { html, nothing, type TemplateResult } from 'lit-html';
import { levels } from '../../vault/levels.js';
import { describeRefusal } from '../../vault/view/labels.js';
import { describeLoss, hintsOf, newsOf } from '../../vault/view/news.js';
import type { Recording } from '../../vault/view/record.js';
import type { View } from '../../vault/world.js';
import { count, describeLoop, nameOf } from '../trace/words.js';
import type { Review } from './review.js';
import type { Table } from './table.js';

/** The rest is under "What happened". */
const MAX_NEWS = 3;

type Line = [tone: 'good' | 'bad' | 'waiting' | 'plain', text: string];

/** A line or two on the moment that the board shows. It stays beside the board on any screen. */
export function status(table: Table): TemplateResult {
  const { loader, review } = table;
  const moment = review && describeMoment(review);
  let [tone, text]: Line = moment ? ['plain', moment] : withHints(latest(table), table.match.world);
  if (loader.notice) ({ tone, text } = loader.notice);
  return html`<div class="status ${tone}">
    <p role="status">${text}</p>
    ${moment ? nothing : wayOn(table)}
  </div>`;
}

/** What to do once the game is over. */
function wayOn(table: Table): TemplateResult | typeof nothing {
  const { status } = table.match.world;
  const next = levels.find((_, index) => levels[index - 1] === table.level);
  if (status === 'lost') return html`<button @click=${() => table.goTo(0)}>Try again</button>`;
  return status === 'won' && next ? html`<button @click=${() => table.choose(next.id)}>Next level</button>` : nothing;
}

function withHints([tone, text]: Line, world: View): Line {
  const hints = hintsOf(world);
  return [hints.length > 0 && tone === 'plain' ? 'waiting' : tone, [text, ...hints].join(' ')];
}

/** What the last input led to. */
function latest({ match, review, aiming, botTrouble }: Table): Line {
  const { world, refusals, turnsAhead } = match;
  if (refusals.length > 0) return ['bad', `Refused: ${refusals.map(describeRefusal).join(', and ')}.`];
  if (aiming.size > 0) return ['waiting', `Throwing: choose a direction for ${[...aiming].join(' and ')}.`];
  const pending = match.seats.map((seat) => match.read(seat)).find((result) => result.kind === 'pending');
  if (pending) {
    const { submittedParticipants: submitted, awaitingParticipants: awaited } = pending;
    return ['waiting', `Pending: ${submitted.join()} has chosen; waiting for ${awaited.join()}.`];
  }
  if (world.status === 'won') return ['good', `Won in ${world.turn} turns.`];
  if (world.status === 'lost') return ['bad', `Lost: ${describeLoss(review!.recording)}.`];
  const limit = review?.recording.limit;
  if (limit) {
    return ['bad', `Turn ${world.turn + 1} was not played: it ${describeLoop(limit.cycle)}.`];
  }
  const sentences = [
    review ? summarize(review) : turnsAhead === 0 && 'Walk onto a relic to take it, and throw it down the chute.',
    review && whySpent(review.recording, match.seats),
    botTrouble && `The bot waited, since ${botTrouble}.`,
    turnsAhead > 0 && `A move now replaces ${count(turnsAhead, 'later turn')}.`,
  ];
  return [botTrouble || turnsAhead > 0 ? 'waiting' : 'plain', sentences.filter(Boolean).join(' ')];
}

/** The selected job and its nearest cause, or the start of the turn. At its end there is nothing to add. */
function describeMoment(review: Review): string | undefined {
  const { chain, selected, cursor } = review.inspector;
  if (!selected) return cursor === 0 ? 'The start of the turn: the moves are made, and no job has run.' : undefined;
  const links = chain.slice(-2).map(({ step }) => review.tell(step));
  if (selected.fate !== 'ran') links.push(`${nameOf(selected.job)} is ${selected.fate}`);
  return `${links.slice(-2).reverse().join(', because ')}.`;
}

/** Any other bump is refused at once, and costs nothing. */
function whySpent({ spent, refusals: [refusal] }: Recording, seats: readonly string[]): string | undefined {
  if (!spent || !refusal) return undefined;
  const other = seats.find((seat) => seat !== refusal.seat);
  return `A dizzy step is rolled once both have chosen, so ${other}'s command spent the turn.`;
}

/** A turn with no news is told by where the thieves walked. */
function summarize(review: Review): string {
  const { recording } = review;
  const news = newsOf(recording);
  const walks = recording.trace.filter(({ job }) => job.kind === 'arrive' && job.piece.startsWith('thief'));
  const told = news.length > 0 ? news : walks.map(({ step }) => review.tell(step));
  const text = told.slice(0, MAX_NEWS).join('; ') || 'time passes';
  return `${recording.spent ? `Turn ${recording.world.turn}` : 'No turn spent'}: ${text}${told.length > MAX_NEWS ? '…' : '.'}`;
}
