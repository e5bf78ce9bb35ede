/** A call that names no locale gets the machine's, and one that formats a date gets its time zone too. */
import { HOME, type OtherMachine, type StandIn, type Vary } from './machine.js';

/** Between them they disagree with English on accents, on pairs such as "ch", on capitals, punctuation and digits. */
const LOCALES = ['sv', 'da', 'cs', 'lt', 'et', 'lv', 'hu', 'cy', 'th', 'tr'];

export function localeStandIns(vary: Vary, zones: readonly OtherMachine[]): StandIn[] {
  const cure = "Compare text with < and >, and leave formatting to the page; or name a locale, such as 'en'.";
  const locales = LOCALES.map((locale) => ({ ...HOME, locale, cure, where: `where the locale is "${locale}"` }));

  const { Collator } = Intl;
  const collators = new Map<string, Intl.Collator>();
  const localeCompare: StandIn['run'] = (values, self, real) => {
    const [other, locale, options] = values;
    if (isNamed(locale)) return real(values);
    const settings = options === undefined ? '' : JSON.stringify(options);
    return vary('localeCompare', locales, ({ locale }) => {
      const key = locale + settings;
      if (!collators.has(key)) collators.set(key, new Collator(orHome(locale), options as Intl.CollatorOptions));
      return Math.sign(collators.get(key)!.compare(self as string, other as string));
    });
  };

  const changeCase = (key: string): StandIn => ({
    holder: String.prototype,
    key,
    effort: 20,
    run: (values, _self, real) => (isNamed(values[0]) ? real(values) : vary(key, locales, (on) => real([on.locale]))),
  });

  /** These are too slow to ask of every machine, so each is taken to disagree until the rule is run there. */
  const format = (holder: object, key: string): StandIn => ({
    holder,
    key,
    effort: 500,
    run([locale, given], _self, real) {
      const options = given as Intl.DateTimeFormatOptions | undefined;
      const lacksZone = (holder === Date.prototype || key === 'DateTimeFormat') && options?.timeZone === undefined;
      const others = [...(isNamed(locale) ? [] : locales), ...(lacksZone ? zones : [])];
      const machine = vary(holder === Intl ? `Intl.${key}` : key, others, (machine) => machine);
      return real([
        isNamed(locale) ? locale : orHome(machine.locale),
        lacksZone ? { ...options, timeZone: machine.timeZone } : options,
      ]);
    },
  });

  return [
    { holder: String.prototype, key: 'localeCompare', effort: 20, run: localeCompare },
    ...['toLocaleLowerCase', 'toLocaleUpperCase'].map(changeCase),
    ...[Number.prototype, BigInt.prototype, Date.prototype].map((holder) => format(holder, 'toLocaleString')),
    ...['toLocaleDateString', 'toLocaleTimeString'].map((key) => format(Date.prototype, key)),
    ...Object.getOwnPropertyNames(Intl)
      .filter((key) => 'supportedLocalesOf' in Object(Reflect.get(Intl, key)))
      .map((key) => format(Intl, key)),
  ];
}

function isNamed(locale: unknown): boolean {
  return Array.isArray(locale) ? locale.length > 0 : locale !== undefined;
}

/** An engine that lacks a locale would fall back on its own. */
function orHome(locale: string): string[] {
  return [locale, HOME.locale];
}
