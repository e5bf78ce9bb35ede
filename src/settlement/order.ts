/**
 * A wave runs by priority, then kind, then key, then the order of enqueueing. The jobs that one step nests run by
 * priority, then in the order given.
 *
 * A short list is sorted by insertion. A long one is dealt into piles by the first digit in which its jobs differ (the
 * priority, or one code unit of the kind or key), and each pile is sorted in turn. Every step keeps ties in order.
 * Each sort links its last ticket to `rest`, the sorted tickets that follow, and returns its first.
 */
import { listTickets, type Ticket, Waiting } from './ticket.js';

type Field = 'priority' | 'kind' | 'key';
type List<Job> = Ticket<Job> | undefined;

/** An enum, since a bundler turns a constant into a variable, which each use has to load. */
const enum Most {
  /** The longest list that is sorted by insertion. */
  Inserted = 16,
  Piles = 256,
  /** Keys such as a, aa, aaa shed one job a deal. The platform's sort then takes over, which bounds time and stack. */
  Deals = 24,
  /** Keeps the distance between two digits finite. */
  Digit = 1e300,
}

function precedes(a: Ticket, b: Ticket): boolean {
  if (a.priority !== b.priority) return a.priority < b.priority;
  return a.step === Waiting.Enqueued && (a.kind !== b.kind ? a.kind < b.kind : a.key < b.key);
}

export function sortJobs<Job>(list: Ticket<Job>, rest: List<Job>): Ticket<Job> {
  if (list.next !== undefined) return sort(list, rest, 0);
  list.next = rest;
  return list;
}

function sort<Job>(list: Ticket<Job>, rest: List<Job>, deals: number): Ticket<Job> {
  let beyond: List<Job> = list;
  for (let count = 0; count < Most.Inserted && beyond !== undefined; count++) beyond = beyond.next;
  if (beyond === undefined) return sortByInsertion(list, rest);
  if (deals === Most.Deals) return sortAsArray(list, rest);

  // All share what the least and the greatest share, so one pass skips a common prefix of any length.
  let least = list;
  let greatest = list;
  let inOrder = true;
  let size = 1;
  for (let ticket = list.next; ticket !== undefined; ticket = ticket.next, size++) {
    if (precedes(ticket, greatest)) {
      inOrder = false;
      if (precedes(ticket, least)) least = ticket;
    } else greatest = ticket;
  }
  if (!inOrder) return sortByDealing(list, rest, deals, least, greatest, size);
  greatest.next = rest;
  return list;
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
  deals: number,
  least: Ticket,
  greatest: Ticket,
  size: number,
): Ticket<Job> {
  const field = least.priority !== greatest.priority ? 'priority' : least.kind !== greatest.kind ? 'kind' : 'key';
  let index = 0;
  while (field !== 'priority' && digit(least, field, index) === digit(greatest, field, index)) index++;
  const low = digit(least, field, index);
  const high = digit(greatest, field, index);
  const room = Math.min(2 * size, Most.Piles);
  const lastPile = field !== 'priority' && high - low <= room ? high - low : room;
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
    rest = sort(first, rest, deals + 1);
  }
  return rest!;
}

/** Past the end of a text it is -1, so that a prefix comes first. */
function digit(ticket: Ticket, field: Field, index: number): number {
  if (field === 'priority') return Math.max(-Most.Digit, Math.min(ticket.priority, Most.Digit));
  const text = field === 'kind' ? ticket.kind : ticket.key;
  return index < text.length ? text.charCodeAt(index) : -1;
}

function sortAsArray<Job>(list: Ticket<Job>, rest: List<Job>): Ticket<Job> {
  const tickets = listTickets(list).sort((a, b) => Number(precedes(b, a)) - Number(precedes(a, b)));
  for (const ticket of tickets.reverse()) {
    ticket.next = rest;
    rest = ticket;
  }
  return rest!;
}
