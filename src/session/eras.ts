/** What a session remembers of the time before its amendments. */
import type { Session } from './session.js';

/** The version of the rules that a revision's state was shown and played under. */
export function versionAt({ eras, version }: Pick<Session, 'eras' | 'version'>, revision: number): string {
  return eras?.find(({ until }) => revision <= until)?.version ?? version;
}

/** The first revision at which the seat was in the game. */
export function joinedAt({ eras = [], seats }: Session, seat: string): number {
  const place = seats.indexOf(seat);
  return (eras.filter((era) => era.seats <= place).at(-1)?.until ?? -1) + 1;
}
