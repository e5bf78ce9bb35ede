import type { Ticket } from './ticket.js';

/** The identities that are taken: `coalesce` ones until their job starts, `once` ones for good. */
export class Duplicates {
  readonly #held = new Set<string>();

  claim(ticket: Ticket): boolean {
    return ticket.policy === 'repeat' || this.#held.size < this.#held.add(identity(ticket)).size;
  }

  release(ticket: Ticket): void {
    if (ticket.policy === 'coalesce') this.#held.delete(identity(ticket));
  }
}

function identity({ policy, kind, key }: Ticket): string {
  return JSON.stringify([policy, kind, key]);
}
