/**
 * Serving hosts write the time to one row of the store, twice a second. A gap in that pulse is an outage. The beat that
 * ends a gap appends it to the row's turns, so the two are one atomic step and the row stays small. An outage
 * that ends in the future is the work of a wrong clock, and once that clock has stopped beating, a beat cuts it short.
 */
import { pause, type Signal, untilAborted } from '../../base/signal.js';
import type { SessionStore } from '../stores/store.js';
import { type Cut, type Outage, parseBeat, parsePulseEntry, type PulseEntry, writeBeat } from './formats.js';

/** No session can have an id with a control character. */
const PULSE_ID = '\tpulse';
const BEAT_MS = 500;
const OUTAGE_MS = 2000;
/** No outage can be recorded so soon after a beat, so for this long the store need not be asked. */
const FRESH_MS = 1500;
/** A beat that loses the compare-and-set looks again, in case it lost to an old write that left the gap open. */
const TRIES = 3;
/** How many beats in a row must find an outage's end in the future, and no beat of a clock for which it has come. */
const BEATS_BEFORE_CUT = 4;

const NEVER_RUN =
  'quiesce: a turn has a deadline, but no host runs on this store, so players will lose the time that the server is down. Call host.run() before you serve; where it cannot run, give createHost chargesOutages: true';

/** The pulse's turns, and what they come to. */
interface Past {
  readonly entries: readonly PulseEntry[];
  /** Oldest first. They do not overlap. */
  readonly outages: readonly Outage[];
  /** The end that the last cut took away. */
  readonly wrongEnd: number | undefined;
}

/** The pulse's row, as it was when this host asked. */
interface Reading {
  readonly askedAt: number;
  readonly version: number;
  /** Absent if no host has ever run. */
  readonly beatAt: number | undefined;
  readonly past: Past;
}

export class Pulse {
  readonly #store: SessionStore;
  readonly #now: () => number;
  #reading: Reading = { askedAt: -Infinity, version: 0, beatAt: undefined, past: pastOf([]) };
  #readingsBegun = 0;
  #newestReading = 0;
  #ownBeatAt = -Infinity;
  #runs = 0;
  #servingRuns = 0;
  #hasFailed = false;
  #mayLackPulse: boolean;
  #doubtfulBeats = 0;
  #beating: Promise<void> | undefined;

  constructor(store: SessionStore, now: () => number, mayLackPulse: boolean) {
    this.#store = store;
    this.#now = now;
    this.#mayLackPulse = mayLackPulse;
  }

  /** Beats, or only listens, until `signal` aborts. `onFailure` hears once of each spell of failures. */
  async keep(signal: Signal, serves: boolean, onFailure: (error: unknown) => void): Promise<void> {
    this.#mayLackPulse = true;
    this.#runs++;
    if (serves) this.#servingRuns++;
    for (let isReported = false; !signal.aborted; await pause(BEAT_MS, signal)) {
      const beat = serves ? this.#joinBeat() : this.#read();
      try {
        await untilAborted<unknown>(beat, signal);
        this.#hasFailed = isReported = false;
      } catch (error) {
        // A beat in hand may be recording an outage, so it gets a moment to end.
        if (signal.aborted) await pause(BEAT_MS, undefined, beat);
        else if (!isReported) onFailure(error);
        this.#hasFailed = isReported = true;
      }
    }
    this.#runs--;
    if (serves) this.#servingRuns--;
  }

  /** Whether this host runs, and its last beat of a pulse that exists failed; or it only listens, and hears none. */
  get isFailing(): boolean {
    if (this.#isListening) return this.#isSilent();
    return this.#runs > 0 && this.#hasFailed && this.#reading.beatAt !== undefined;
  }

  /** The time that a wrong clock had ended an outage at, if that was cut short. */
  get wrongEnd(): number | undefined {
    return this.#reading.past.wrongEnd;
  }

  /** A host that only listens has no more than the last beat to go by. */
  servedUntil(): number {
    if (!this.#isListening) return Infinity;
    return this.#isSilent() ? -Infinity : this.#reading.beatAt!;
  }

  /** Resolves when it has ended, however it does. */
  beatInHand(): Promise<void> | undefined {
    return this.#beating?.catch(() => {});
  }

  /** Whether this host knows of every outage without asking. */
  isFresh(): boolean {
    const time = this.#now();
    const { askedAt, beatAt = askedAt } = this.#reading;
    return time >= askedAt && time - Math.min(askedAt, Math.max(beatAt, this.#ownBeatAt)) < FRESH_MS;
  }

  /** A running host first tries to end any gap, so that its first request is told what later ones will be. */
  async refresh(): Promise<void> {
    if (this.#servingRuns > 0) await pause(BEAT_MS, undefined, this.#joinBeat());
    if (!this.isFresh()) await this.#read();
    if (this.#mayLackPulse || !this.#isSilent()) return;
    this.#mayLackPulse = true;
    console.warn(NEVER_RUN);
  }

  /** How much of the time from `start` to `end` lay in outages. A running host counts a gap that is still open. */
  lostBetween(start: number, end: number): number {
    const overlap = ({ from, to }: Outage): number => Math.max(0, Math.min(to, end) - Math.max(from, start));
    const { outages } = this.#reading.past;
    const gap = this.#runs > 0 ? this.#gapAt(this.#reading, this.#now()) : undefined;
    let lostMs = gap === undefined ? 0 : overlap(gap);
    for (let index = outages.length - 1; index >= 0 && outages[index]!.to > start; index--) {
      lostMs += overlap(outages[index]!);
    }
    return lostMs;
  }

  get #isListening(): boolean {
    return this.#runs > 0 && this.#servingRuns === 0;
  }

  #isSilent(): boolean {
    return this.#now() - (this.#reading.beatAt ?? -Infinity) > OUTAGE_MS;
  }

  /** This host's own last beat counts too, or a clock that is ahead would find a gap after each beat of another. */
  #gapAt({ beatAt, past: { outages } }: Reading, time: number): Outage | undefined {
    if (beatAt === undefined) return undefined;
    const from = Math.max(beatAt, this.#ownBeatAt, outages.at(-1)?.to ?? beatAt);
    return time - from > OUTAGE_MS ? { from, to: time } : undefined;
  }

  /** While the clock that ended the outage beats on, it may be this host's that is wrong. */
  #cutAt({ beatAt, past }: Reading, time: number): Cut | undefined {
    const end = past.outages.at(-1)?.to ?? -Infinity;
    this.#doubtfulBeats = end > time && beatAt! < end ? this.#doubtfulBeats + 1 : 0;
    return this.#doubtfulBeats >= BEATS_BEFORE_CUT ? { cutAt: time } : undefined;
  }

  #joinBeat(): Promise<void> {
    return (this.#beating ??= this.#beat().finally(() => (this.#beating = undefined)));
  }

  async #beat(): Promise<void> {
    for (let tries = 0; tries < TRIES; tries++) {
      const reading = await this.#read();
      const time = this.#now();
      const entry = this.#gapAt(reading, time) ?? this.#cutAt(reading, time);
      if (tries === 0 || entry !== undefined) {
        const past = entry === undefined ? reading.past : pastOf([...reading.past.entries, entry]);
        const text = writeBeat(time, past.entries);
        if (!(await this.#store.commit(PULSE_ID, reading.version, text, entry && JSON.stringify(entry)))) continue;
        this.#note(++this.#readingsBegun, { askedAt: time, version: reading.version + 1, beatAt: time, past });
      }
      this.#ownBeatAt = time;
      return;
    }
  }

  async #read(): Promise<Reading> {
    const [order, askedAt] = [++this.#readingsBegun, this.#now()];
    const stored = await this.#store.load(PULSE_ID);
    const beat = stored && parseBeat(stored.text);
    const count = beat?.entries ?? 0;
    let { past } = this.#reading;
    if (count !== past.entries.length)
      past = pastOf((await this.#store.turns(PULSE_ID)).slice(0, count).map(parsePulseEntry));
    return this.#note(order, { askedAt, version: stored?.version ?? 0, beatAt: beat?.at, past });
  }

  /** A slow reply must not displace a later one. */
  #note(order: number, reading: Reading): Reading {
    if (order > this.#newestReading) [this.#newestReading, this.#reading] = [order, reading];
    return reading;
  }
}

function pastOf(entries: readonly PulseEntry[]): Past {
  let outages: Outage[] = [];
  let wrongEnd: number | undefined;
  for (const entry of entries) {
    if ('cutAt' in entry) {
      const { cutAt } = entry;
      wrongEnd = outages.at(-1)?.to;
      outages = outages.filter(({ from }) => from < cutAt).map(({ from, to }) => ({ from, to: Math.min(to, cutAt) }));
    } else outages.push(entry);
  }
  return { entries, outages, wrongEnd };
}
