/**
 * What a host relies on in a store's sessions and turns. The optional methods are held to agree with the three others
 * wherever those are checked, and have laws of their own.
 */
import type { SessionStore } from '../store.js';
import { expectList, expectSame, type Laws, RACERS, RACES, show } from './expect.js';

export const sessionLaws: Laws = {
  async 'an unknown session is absent'(store, id) {
    await expectAbsent(store, id);
  },

  async 'expecting 0 creates, at version 1'(store, id) {
    await expectCommit(store.commit(id, 0, '"first"'), true, 'a commit that expects 0');
    await expectStored(store, id, 1, '"first"', []);
  },

  async 'commit is a compare-and-set'(store, id) {
    await expectCommit(store.commit(id, 1, '"early"', '"early"'), false, 'a commit that expects 1 of no session');
    await expectAbsent(store, id);
    await store.commit(id, 0, '"first"');
    await expectCommit(store.commit(id, 1, '"second"', '"turn"'), true, 'a commit that expects 1 at version 1');
    for (const wrong of [0, 1, 3]) {
      for (const turnText of [undefined, '"wrong"']) {
        const commit = store.commit(id, wrong, '"wrong"', turnText);
        await expectCommit(commit, false, `a commit that expects ${wrong} at version 2`);
        await expectStored(store, id, 2, '"second"', ['"turn"']);
      }
    }
  },

  async 'of racing commits, exactly one wins the compare-and-set'(store, id) {
    const turns: string[] = [];
    for (let version = 0; version < RACES; version++) {
      const texts = Array.from({ length: RACERS }, (_, racer) => `[${version},${racer}]`);
      const won = await Promise.all(texts.map((text) => store.commit(id, version, text, text)));
      expectSame(won.filter(Boolean).length, 1, `the number of winners among commits that expect ${version}`);
      turns.push(texts[won.indexOf(true)]!);
      await expectStored(store, id, version + 1, turns.at(-1)!, turns);
    }
  },

  async 'turns come back whole, in the order of their commits'(store, id) {
    // Enough to show versions that are sorted as text, or a page of 100 taken for the whole; with repeats and gaps.
    const turnTexts = Array.from({ length: 150 }, (_, version) => (version % 5 === 4 ? undefined : `${version % 7}`));
    for (const [version, turnText] of turnTexts.entries()) await store.commit(id, version, '"same"', turnText);
    const turns = turnTexts.filter((text) => text !== undefined);
    (await store.turns(id)).reverse();
    await expectStored(store, id, turnTexts.length, '"same"', turns);
  },

  async 'a session and its turn appear together'(store, id) {
    const countSession = async (): Promise<number> => (await store.load(id))?.version ?? 0;
    const countTurns = async (): Promise<number> => (await store.turns(id)).length;
    for (let version = 0; version < RACES; version++) {
      const [first, second] = version % 2 === 0 ? [countSession, countTurns] : [countTurns, countSession];
      const watch = async (): Promise<void> => {
        for (let look = 0; look < RACERS; look++) {
          if ((await first()) > (await second())) throw new Error('a reader saw half of a commit; use one transaction');
        }
      };
      await Promise.all([store.commit(id, version, '"session"', '"turn"'), watch()]);
    }
  },

  async 'different ids are different sessions'(store, id) {
    const endings = [
      '',
      ' ',
      'a',
      'A',
      'e',
      '\u00e9',
      'e\u0301',
      '😀',
      '😁',
      ':1',
      '/a',
      '/../a',
      '%',
      '_',
      '*',
      "'--",
    ];
    const longest = ['a', 'b'].map((last) => id.padEnd(255, '語') + last);
    // The pulse's id starts with a tab.
    const ids = [...endings.map((ending) => id + ending), ...longest, `\t${id}`];
    for (const [index, each] of ids.entries()) {
      await expectCommit(store.commit(each, 0, `${index}`, `${index}`), true, `creating ${show(each)}`);
    }
    for (const [index, each] of ids.entries()) await expectStored(store, each, 1, `${index}`, [`${index}`]);
  },

  async 'JSON text comes back exactly'(store, id) {
    const texts = [
      '{"z":1,"a":{"y":1e+21,"b":2}}',
      JSON.stringify(['\0', '\ud800', '\udfff', '\r\n\t', '\\', '\\x00']),
      JSON.stringify(`'); DROP TABLE sessions; -- $1 ? %s "`),
      JSON.stringify('\u00e9 e\u0301 語 😀 \u2028 \ufeff \ufffd \uffff'),
      JSON.stringify('large'.repeat(250_000)),
    ];
    for (const [version, text] of texts.entries()) {
      await store.commit(id, version, text, text);
      await expectStored(store, id, version + 1, text, texts.slice(0, version + 1));
    }
  },

  async 'other text comes back exactly, or is refused whole'(store, id) {
    for (const [index, odd] of ['', ' a\r\n', 'a\0b', 'a\ud800b', '\udfff', '\ufeffa'].entries()) {
      for (const [place, text, turnText] of [['text', odd, '"turn"'] as const, ['turn', '"session"', odd] as const]) {
        const each = `${id}-${index}-${place}`;
        try {
          await store.commit(each, 0, text, turnText);
        } catch {
          await expectAbsent(store, each);
          continue;
        }
        await expectStored(store, each, 1, text, [turnText]);
      }
    }
  },

  async 'turnsAfter gives the turns that follow a version'(store, id) {
    if (!store.turnsAfter) return;
    // Commits without a turn, so that a turn's place is not its version; and more turns than a page of 100.
    const turnTexts = Array.from({ length: 160 }, (_, version) => (version % 4 === 0 ? undefined : `${version}`));
    for (const [version, turnText] of turnTexts.entries()) await store.commit(id, version, '"same"', turnText);
    for (const version of [0, 1, 2, 9, 100, 159, 160, 500]) {
      const later = turnTexts.slice(version).filter((text) => text !== undefined);
      for (const count of [1, 2, 115]) {
        const turns = await store.turnsAfter(id, version, count);
        expectList(turns, later.slice(0, count), `turnsAfter(id, ${version}, ${count})`);
      }
    }
  },

  async 'versions answers for each id, in the order asked'(store, id) {
    if (!store.versions) return;
    const known = [`${id}-a`, `${id}-A`, `${id},"{}\\`];
    for (const [index, each] of known.entries()) {
      for (let version = 0; version <= index; version++) await store.commit(each, version, '"same"');
    }
    // A host asks about every session that is being watched.
    const absent = Array.from({ length: 2000 }, (_, index) => `${id}-${index}`);
    const versions = await store.versions([id, ...known.slice(0, 2), ...absent, known[2]!]);
    expectList(versions, [0, 1, 2, ...absent.map(() => 0), 3], 'versions()');
  },

  async 'remove deletes one session, with its turns'(store, id) {
    if (!store.remove) return;
    const neighbour = `${id}-1`;
    for (const each of [id, neighbour]) await store.commit(each, 0, '"first"', '"turn"');
    expectSame(await store.remove(id), true, 'remove() of a session');
    expectSame(await store.remove(id), false, 'remove() of no session');
    await expectCommit(store.commit(id, 1, '"late"', '"late"'), false, 'a commit to a removed session');
    await expectAbsent(store, id);
    await expectStored(store, neighbour, 1, '"first"', ['"turn"']);
  },

  async 'a removed id is never used again'(store, id) {
    if (!store.remove) return;
    await store.remove(id);
    await expectCommit(store.commit(id, 0, '"first"'), true, 'creating an id that was removed before it existed');
    await store.remove(id);
    await expectCommit(store.commit(id, 0, '"again"', '"turn"'), false, 'creating a removed session');
    await expectAbsent(store, id);
  },

  async 'a commit that races remove leaves nothing behind'(store, id) {
    if (!store.remove) return;
    for (let race = 0; race < RACES; race++) {
      const each = `${id}-${race}`;
      await store.commit(each, 0, '"first"', '"turn"');
      const commits = [0, 1].map((version) => () => store.commit(each, version, '"second"', '"turn"'));
      const racers = [() => store.remove!(each), ...commits];
      await Promise.all((race % 2 === 0 ? racers : racers.reverse()).map((racer) => racer()));
      await expectAbsent(store, each);
    }
  },
};

async function expectCommit(commit: Promise<boolean>, expected: boolean, what: string): Promise<void> {
  expectSame(await commit, expected, `the result of ${what}`);
}

async function expectAbsent(store: SessionStore, id: string): Promise<void> {
  expectSame(await store.load(id), undefined, 'load() of no session');
  await expectVersionAndTurns(store, id, 0, []);
}

async function expectStored(
  store: SessionStore,
  id: string,
  version: number,
  text: string,
  turns: readonly string[],
): Promise<void> {
  const stored = await store.load(id);
  expectSame(stored?.version, version, 'load().version');
  expectSame(stored?.text, text, 'load().text');
  await expectVersionAndTurns(store, id, version, turns);
}

async function expectVersionAndTurns(
  store: SessionStore,
  id: string,
  version: number,
  turns: readonly string[],
): Promise<void> {
  expectList(await store.turns(id), turns, 'turns()');
  if (store.turnsAfter) expectList(await store.turnsAfter(id, 0, turns.length + 1), turns, 'turnsAfter()');
  if (store.versions) expectList(await store.versions([id]), [version], 'versions()');
}
