/**
 * A wave runs by priority, then kind, then key, then the order of enqueueing.
 *
 * A short list is sorted by insertion. A long one is dealt into piles by the first digit in which its jobs differ (the
 * priority, or one code unit of the kind or key), and each pile is sorted in turn. Every step keeps ties in order.
 * Each sort links its last ticket to `rest`, the sorted tickets that follow, and returns its first.
 */
import type { Ticket } from './ticket.js';

type Field = 'priority' | 'kind' | 'key';
type List<Job> = Ticket<Job> | undefined;

/** The longest list that is sorted by insertion. */
const SHORT = 16;
const MAX_PILES = 256;
/** Keys such as a, aa, aaa shed one job a deal. The platform's sort then takes over, which bounds time and stack. */
const MAX_DEALS = 24;
/** Keeps the distance between two digits finite. */
const MAX_DIGIT = 1e300;

function precedes(a: Ticket, b: Ticket): boolean {
  if (a.priority !== b.priority) return a.priority < b.priority;
  return a.kind !== b.kind ? a.kind < b.kind : a.key < b.key;
}

export function sortWave<Job>(wave: Ticket<Job>): Ticket<Job> {
  return wave.next === undefined ? wave : sort(wave, undefined, 'priority', 0, 0);
}

/** The list's tickets agree on all that comes before this `index` of this `field`. */
function sort<Job>(list: Ticket<Job>, rest: List<Job>, field: Field, index: number, deals: number): Ticket<Job> {
  let beyond: List<Job> = list;
  for (let count = 0; count < SHORT && beyond !== undefined; count++) beyond = beyond.next;
  if (beyond === undefined) return sortByInsertion(list, rest);
  return deals < MAX_DEALS ? sortByDealing(list, rest, field, index, deals) : sortAsArray(list, rest);
}

function sortByInsertion<Job>(list: Ticket<Job>, rest: List<Job>): Ticket<Job> {
  let first = list;
  let latest = list;
  let unsorted = list.next;
  first.next = rest;
  while (unsorted !== undefined) {
    const ticket = unsorted;
    unsorted = ticket.next;
    // Jobs tend to come nearly in order, so search only on the proper side of the latest one.
    let before = precedes(ticket, latest) ? undefined : latest;
    let after = before === undefined ? first : latest.next;
    const end = before === undefined ? latest : rest;
    while (after !== end && !precedes(ticket, after!)) {
      before = after;
      after = after!.next;
    }
    ticket.next = after;
    if (before === undefined) first = ticket;
    else before.next = ticket;
    latest = ticket;
  }
  return first;
}

function sortByDealing<Job>(
  list: Ticket<Job>,
  rest: List<Job>,
  field: Field,
  index: number,
  deals: number,
): Ticket<Job> {
  let low = digit(list, field, index);
  let high = low;
  let size = 1;
  for (let ticket = list.next; ticket !== undefined; ticket = ticket.next, size++) {
    const value = digit(ticket, field, index);
    if (value < low) low = value;
    if (value > high) high = value;
  }
  if (low === high) {
    // All share what the least and the greatest share, so one pass skips a common prefix of any length.
    const { least, greatest, inOrder } = extremes(list);
    if (inOrder) {
      greatest.next = rest;
      return list;
    }
    field = least.priority !== greatest.priority ? 'priority' : least.kind !== greatest.kind ? 'kind' : 'key';
    for (index = 0; ; index++) {
      low = digit(least, field, index);
      high = digit(greatest, field, index);
      if (low !== high || field === 'priority') break;
    }
  }

  const room = Math.min(2 * size, MAX_PILES);
  const pilePerDigit = field !== 'priority' && high - low <= room;
  const lastPile = pilePerDigit ? high - low : room;
  const scale = lastPile / (high - low);
  const firsts = new Array<List<Job>>(lastPile + 1);
  const lasts = new Array<List<Job>>(lastPile + 1);
  for (let ticket: List<Job> = list; ticket !== undefined; ticket = ticket.next) {
    const pile = ((digit(ticket, field, index) - low) * scale) | 0;
    const last = lasts[pile];
    if (last === undefined) firsts[pile] = ticket;
    else last.next = ticket;
    lasts[pile] = ticket;
  }
  for (let pile = lastPile; pile >= 0; pile--) {
    const first = firsts[pile];
    if (first === undefined) continue;
    lasts[pile]!.next = undefined;
    rest = sort(first, rest, field, pilePerDigit ? index + 1 : index, deals + 1);
  }
  return rest!;
}

function extremes<Job>(list: Ticket<Job>): { least: Ticket<Job>; greatest: Ticket<Job>; inOrder: boolean } {
  let least = list;
  let greatest = list;
  let inOrder = true;
  for (let ticket = list.next; ticket !== undefined; ticket = ticket.next) {
    if (precedes(ticket, greatest)) {
      inOrder = false;
      if (precedes(ticket, least)) least = ticket;
    } else greatest = ticket;
  }
  return { least, greatest, inOrder };
}

/** Past the end of a text it is -1, so that a prefix comes first. */
function digit(ticket: Ticket, field: Field, index: number): number {
  if (field === 'priority') return Math.max(-MAX_DIGIT, Math.min(ticket.priority, MAX_DIGIT));
  const text = field === 'kind' ? ticket.kind : ticket.key;
  return index < text.length ? text.charCodeAt(index) : -1;
}

function sortAsArray<Job>(list: Ticket<Job>, rest: List<Job>): Ticket<Job> {
  const tickets: Ticket<Job>[] = [];
  for (let ticket: List<Job> = list; ticket !== undefined; ticket = ticket.next) tickets.push(ticket);
  tickets.sort((a, b) => (precedes(a, b) ? -1 : Number(precedes(b, a))));
  tickets.forEach((ticket, place) => (ticket.next = tickets[place + 1] ?? rest));
  return tickets[0]!;
}
