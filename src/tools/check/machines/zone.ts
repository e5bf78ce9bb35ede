/** A date's local fields are those of its _wall time_: the date whose UTC fields read as the machine's clock does. */
import { HOME, type OtherMachine, type StandIn, type Vary } from './machine.js';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

const FIELDS = ['FullYear', 'Month', 'Date', 'Day', 'Hours', 'Minutes'];

/** Of a call that looks up the offsets of the zones. */
const EFFORT = 100;

/** An ISO date without a time is in UTC. Other text is in local time, unless it has an offset or names a zone. */
const HAS_ZONE =
  /^(?:\d{4}|[+-]\d{6})(?:-\d\d){0,2}$|\d\s*Z|\b(?:GMT|UTC?|[ECMP][SD]T)\b|:\d\d(?:\.\d+)?\s*(?:[AP]M\s*)?[+-]\d/i;

export class Zones {
  /** Far east and far west, both with daylight saving. */
  readonly others: OtherMachine[] = ['Pacific/Chatham', 'America/Adak'].map((timeZone) => ({
    ...HOME,
    timeZone,
    where: `in the time zone ${timeZone}`,
    cure: "Use Date.UTC, the UTC methods and toISOString, and end a time with Z; to format, pass timeZone: 'UTC'.",
  }));
  // Taken before any stand-in is in place.
  private readonly Format = Intl.DateTimeFormat;
  private readonly realParse = Date.parse;
  private readonly realOffset = Reflect.get<Date, 'getTimezoneOffset'>(Date.prototype, 'getTimezoneOffset');
  private readonly formats = new Map<string, Intl.DateTimeFormat>();

  constructor(private readonly vary: Vary) {}

  /** What `new Date` makes of one or more values. */
  construct(values: unknown[]): unknown {
    const [first] = values;
    if (values.length === 1) return typeof first === 'string' ? this.parse('new Date', first) : first;
    const wall = Date.UTC(...(values as Parameters<typeof Date.UTC>));
    return this.vary('new Date', this.others, ({ timeZone }) => this.instantOf(wall, timeZone));
  }

  standIns(): StandIn[] {
    const method = (key: string, answer: (wall: Date, offset: number) => unknown): StandIn => ({
      holder: Date.prototype,
      key,
      effort: EFFORT,
      run: (_values, date) => this.onWall(key, date as Date, answer),
    });
    const setter = (field: string): StandIn => ({
      holder: Date.prototype,
      key: `set${field}`,
      effort: EFFORT,
      run: (values, date) =>
        (date as Date).setTime(
          this.onWall(`set${field}`, date as Date, (wall, _offset, timeZone) =>
            this.instantOf(callOn(wall, `setUTC${field}`, values), timeZone),
          ),
        ),
    });
    const text = (key: string, pattern: string): StandIn =>
      method(key, (wall, offset) => {
        const hours = new Date(Math.abs(offset)).toISOString().replace(/.*T(..):(..).*/, '$1$2');
        const zone = `GMT${offset < 0 ? '-' : '+'}${hours}`;
        return wall.toUTCString().replace(/(\w+), (\d+) (\w+) (\S+) (\S+) GMT/, pattern.replace('ZONE', zone));
      });
    return [
      ...FIELDS.map((field) => method(`get${field}`, (wall) => callOn(wall, `getUTC${field}`, []))),
      ...[...FIELDS, 'Seconds', 'Milliseconds'].map(setter),
      method('getTimezoneOffset', (wall, offset) => (Number.isNaN(wall.getTime()) ? NaN : 0 - offset / MINUTE_MS)),
      text('toDateString', '$1 $3 $2 $4'),
      text('toTimeString', '$5 ZONE'),
      text('toString', '$1 $3 $2 $4 $5 ZONE'),
      { holder: Date, key: 'parse', effort: EFFORT, run: ([given]) => this.parse('Date.parse', String(given)) },
    ];
  }

  private onWall<Answer>(
    call: string,
    date: Date,
    answer: (wall: Date, offset: number, zone: string) => Answer,
  ): Answer {
    const time = date.getTime();
    return this.vary(call, this.others, ({ timeZone }) => {
      const offset = this.offsetAt(time, timeZone);
      return answer(new Date(time + offset), offset, timeZone);
    });
  }

  private parse(call: string, text: string): number {
    const time = this.realParse(text);
    if (HAS_ZONE.test(text)) return time;
    const wall = time - this.realOffset.call(new Date(time)) * MINUTE_MS;
    return this.vary(call, this.others, ({ timeZone }) => this.instantOf(wall, timeZone));
  }

  /** A wall time that a change of the clocks skips or repeats takes the offset from before the change. */
  private instantOf(wall: number, timeZone: string): number {
    const offsets = [wall - DAY_MS, wall + DAY_MS].map((time) => this.offsetAt(time, timeZone));
    return wall - (offsets.find((offset) => this.offsetAt(wall - offset, timeZone) === offset) ?? offsets[0]!);
  }

  private offsetAt(time: number, timeZone: string): number {
    if (timeZone === HOME.timeZone || Number.isNaN(new Date(time).getTime())) return 0;
    const { formats, Format } = this;
    if (!formats.has(timeZone)) formats.set(timeZone, new Format('en', { timeZone, timeZoneName: 'longOffset' }));
    const [, sign, hours, minutes] = /GMT(.)(\d\d):(\d\d)/.exec(formats.get(timeZone)!.format(time)) ?? [];
    return sign ? (sign === '+' ? 1 : -1) * (60 * Number(hours) + Number(minutes)) * MINUTE_MS : 0;
  }
}

function callOn(date: Date, method: string, values: unknown[]): number {
  return (Reflect.get(date, method) as (...values: unknown[]) => number).apply(date, values);
}
