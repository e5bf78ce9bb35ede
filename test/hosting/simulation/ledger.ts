import { verifyReplay } from 'quiesce';
import { expect } from 'vitest';
import { throughJson } from '../../support.js';
import { auction, CAP, CLASH, JAM, registryOf } from './auction.js';

/** Refusals after which a command can never be played. */
const FINAL = ['stale_turn', 'game_over', 'illegal_command'];

const registry = registryOf();

const rewinds = ({ amended }) => amended?.rewindTo !== undefined;
const closesTurn = (turn) => turn.intents.length > 0 || turn.voided || rewinds(turn);

/** What the players of one session were told, to hold against its replay when the game is over. */
export class Ledger {
  /** By secret: `{ seat, revision, bid, draft?, fate? }`, where the fate is "acknowledged" or the code of a refusal. */
  bids = new Map();
  /** `{ seat, revision, command, fate? }` */
  interrupts = [];
  /** `{ revision, note, version?, rewindTo?, fate? }` */
  amendments = [];
  /** For each player, `{ seat, views }`: what its client handed out, in order. */
  screens = [];
  /** The same for each `watch`. */
  watches = [];
  /** Every reply and refusal that left a host: `{ seat, revision?, text }`. */
  replies = [];

  /** The transport, with all that it hears written down. */
  overhear({ participantId, ...methods }) {
    const overheard =
      (send) =>
      async (...request) => {
        try {
          const reply = await send(...request);
          for (const view of [reply].flat()) {
            this.replies.push({ seat: participantId, revision: view.revision, text: JSON.stringify(view) });
          }
          return reply;
        } catch (error) {
          this.replies.push({ seat: participantId, text: `${error.message} ${JSON.stringify(error)}` });
          throw error;
        }
      };
    const names = ['read', 'submit', 'draft', 'history'];
    return { participantId, ...Object.fromEntries(names.map((name) => [name, overheard(methods[name])])) };
  }

  /** `sharedSeats` had two clients, so one of them may be refused the retry of a bid that was played. */
  check(replay, sharedSeats = []) {
    const revisions = replay.turns.map((turn) => turn.revision);
    expect(revisions, 'revisions have no gaps').toEqual([...revisions.keys()]);
    const verdict = verifyReplay(registry, replay, { amendments: true });
    expect(verdict, 'the replay verifies').toMatchObject({ ok: true });
    expect(verdict.state.round, 'the game was played to its end').toBe(replay.config.order.length);

    const playedAt = this.#checkBids(replay, sharedSeats);
    this.#checkDrafts(replay, playedAt);
    this.#checkBlame(replay);
    this.#checkInterrupts(replay);
    const states = statesOf(replay);
    this.#checkAmendments(replay, states);
    this.#checkViews(states);
    const leaks = this.replies.filter(({ seat, revision, text }) =>
      text
        .match(/secret-\d+/g)
        ?.some((secret) => this.bids.get(secret).seat !== seat && !(playedAt.get(secret) < revision)),
    );
    expect(leaks, 'no seat sees another’s unresolved command').toEqual([]);
  }

  #checkBids({ turns }, sharedSeats) {
    const played = turns.flatMap(({ revision, intents, defaulted }) =>
      intents
        .filter(({ participantId }) => !defaulted?.includes(participantId))
        .map(({ participantId, command }) => [command.secret, participantId, revision]),
    );
    const intended = played.map(([secret]) => {
      const sent = this.bids.get(secret);
      return [secret, sent.seat, endOf(sent, turns)?.revision];
    });
    expect(played, 'a command is played only on the turn it was meant for, so once at most').toEqual(intended);

    const playedAt = new Map(played.map(([secret, , revision]) => [secret, revision]));
    const lost = [...this.bids].filter(([secret, sent]) => {
      const end = endOf(sent, turns);
      return (
        !sent.draft &&
        sent.fate === 'acknowledged' &&
        !playedAt.has(secret) &&
        !end?.voided &&
        !end?.dropped?.includes(sent.seat)
      );
    });
    expect(lost, 'every acknowledged intent is in the replay, unless a record drops or voids it').toEqual([]);
    const denied = [...this.bids].filter(
      ([secret, { fate, seat }]) => playedAt.has(secret) && FINAL.includes(fate) && !sharedSeats.includes(seat),
    );
    expect(denied, 'a refused command is not played').toEqual([]);
    return playedAt;
  }

  #checkDrafts({ turns }, playedAt) {
    const drafts = [...this.bids].filter(([, { draft }]) => draft);
    const acknowledged = drafts.map(([, sent]) => sent).filter(({ fate }) => fate === 'acknowledged');
    const lost = acknowledged.filter((sent) => {
      const end = endOf(sent, turns);
      const mayBeIllegal = turns
        .slice(sent.revision, end.revision + 1)
        .some(({ interrupt }) => interrupt?.command === 'cap');
      return end.defaulted?.includes(sent.seat) && !end.dropped?.includes(sent.seat) && !mayBeIllegal;
    });
    expect(lost, 'a seat with a draft does not default').toEqual([]);
    const outdated = drafts.filter(
      ([secret, { draft }]) =>
        playedAt.has(secret) &&
        acknowledged.some(
          (later) =>
            later.draft.device === draft.device && later.draft.n > draft.n && later.revision <= playedAt.get(secret),
        ),
    );
    expect(
      outdated.map(([secret]) => secret),
      'of one client’s drafts, the last is played',
    ).toEqual([]);
  }

  #checkAmendments({ turns }, states) {
    const amended = turns.filter((turn) => turn.amended);
    const made = amended.map(({ revision, amended: { state, rewindTo } }) => ({ revision, rewindTo, state }));
    const meant = amended.map(({ amended: { state } }) => {
      const { revision, rewindTo, note } = this.amendments[state.note];
      return { revision, rewindTo, state: { ...states[rewindTo ?? revision], note } };
    });
    expect(made, 'an amendment is made once, to the revision and the state that it was meant for').toEqual(meant);
    const lost = this.amendments.filter(
      ({ fate, revision, note }) => fate === 'acknowledged' && turns[revision]?.amended?.state.note !== note,
    );
    expect(lost, 'every acknowledged amendment is in the replay').toEqual([]);
  }

  #checkBlame({ turns }) {
    const turnOf = ({ revision }) => turns.slice(0, revision).filter(closesTurn).length;
    const clashes = [...this.bids.values()].filter(({ bid }) => bid === CLASH);
    const wronged = [...this.bids.values()].filter((sent) => {
      const clashers = new Set(clashes.filter((other) => turnOf(other) === turnOf(sent)).map(({ seat }) => seat));
      if (sent.bid === JAM || clashers.size > 1) return false;
      const end = endOf(sent, turns) ?? {};
      const { dropped, interrupt } = end;
      const isOutdated =
        rewinds(end) ||
        (interrupt?.command === 'cap' && sent.bid > CAP) ||
        (interrupt?.command === 'fold' && interrupt.participantId === sent.seat);
      const wasDropped = !sent.draft && sent.fate === 'acknowledged' && dropped?.includes(sent.seat);
      return sent.fate === 'resolution_failed' || (wasDropped && !isOutdated);
    });
    expect(wronged, 'a bad command costs only its sender').toEqual([]);
  }

  #checkInterrupts({ turns }) {
    const isAt = ({ revision, interrupt }, sent) =>
      sent.revision === revision && sent.seat === interrupt?.participantId && sent.command === interrupt.command;
    const unsent = turns.filter((turn) => turn.interrupt && !this.interrupts.some((sent) => isAt(turn, sent)));
    expect(unsent, 'an interrupt is played only on the revision it was meant for').toEqual([]);
    const lost = this.interrupts.filter(
      (sent) => sent.fate === 'acknowledged' && !turns.some((turn) => isAt(turn, sent)),
    );
    expect(lost, 'every acknowledged interrupt is in the replay').toEqual([]);
  }

  #checkViews(states) {
    for (const { seat, views } of [...this.screens, ...this.watches]) {
      const stamps = views.flatMap(({ extensions }) => extensions.session.stamp ?? []);
      expect(stamps, 'a client never shows an older view').toEqual(stamps.toSorted((a, b) => a - b));
      const truth = views.map(({ revision }) => states[revision] && auction.observe(states[revision], seat));
      expect(
        views.map(({ turn }) => turn),
        'only committed turns are shown, as that seat sees them',
      ).toEqual(truth);
    }
    for (const { views } of this.watches) {
      const firsts = views.filter(({ revision }, index) => revision !== views[index - 1]?.revision);
      expect(
        firsts.map(({ revision, kind }) => [revision, kind]),
        'a watcher sees every revision, in order',
      ).toEqual(states.map((_, revision) => [revision, 'turn']));
    }
  }
}

/** By revision, from the rules alone. */
function statesOf({ config, turns }) {
  const states = [auction.create(config)];
  let rules = auction;
  for (const { amended, interrupt, intents } of turns) {
    if (amended) rules = registry.get(auction.id, amended.version);
    const state = throughJson(amended?.state ?? states.at(-1));
    if (interrupt) rules.resolveInterrupt(state, interrupt);
    states.push(intents.length > 0 ? rules.resolveTurn(state, intents) : state);
  }
  return states;
}

/** The record that ends the wait of a bid that was accepted: until then it is carried from revision to revision. */
function endOf({ seat, revision }, turns) {
  return turns.slice(revision).find((turn) => closesTurn(turn) || turn.dropped?.includes(seat));
}
