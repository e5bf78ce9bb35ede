import { verifyReplay } from 'quiesce';
import { expect } from 'vitest';
import { auction } from './auction.js';

/** Refusals after which a command can never be played. */
const FINAL = ['stale_turn', 'game_over', 'illegal_command'];

/** What the players of one session were told, to hold against its replay when the game is over. */
export class Ledger {
  /** By secret: `{ seat, revision, fate? }`, where the fate is "acknowledged" or the code of a refusal. */
  bids = new Map();
  /** For each client, the views it handed out, in order. */
  screens = [];
  /** Every reply and refusal that left a host: `{ seat, revision?, text }`. */
  replies = [];

  /** The transport, with all that it hears written down. */
  overhear({ participantId, read, submit }) {
    const note = async (request) => {
      try {
        const reply = await request;
        this.replies.push({ seat: participantId, revision: reply.revision, text: JSON.stringify(reply) });
        return reply;
      } catch (error) {
        this.replies.push({ seat: participantId, text: `${error.message} ${JSON.stringify(error)}` });
        throw error;
      }
    };
    return { participantId, read: () => note(read()), submit: (submission) => note(submit(submission)) };
  }

  /** `sharedSeats` had two clients, so one of them may be refused the retry of a bid that was played. */
  check(replay, sharedSeats = []) {
    const revisions = replay.turns.map((turn) => turn.revision);
    expect(revisions, 'revisions have no gaps').toEqual([...revisions.keys()]);
    const verdict = verifyReplay(auction, replay);
    expect(verdict, 'the replay verifies').toMatchObject({ ok: true });
    expect(verdict.state.round, 'the game was played to its end').toBe(replay.config.order.length);

    const playedAt = this.#checkBids(replay, sharedSeats);
    this.#checkScreens(replay);
    const leaks = this.replies.filter(({ seat, revision, text }) =>
      text
        .match(/secret-\d+/g)
        ?.some((secret) => this.bids.get(secret).seat !== seat && !(playedAt.get(secret) < revision)),
    );
    expect(leaks, 'no seat sees another’s unresolved command').toEqual([]);
  }

  #checkBids(replay, sharedSeats) {
    const played = replay.turns.flatMap(({ revision, intents, defaulted }) =>
      intents
        .filter(({ participantId }) => !defaulted?.includes(participantId))
        .map(({ participantId, command }) => [command.secret, participantId, revision]),
    );
    const intended = played.map(([secret]) => [secret, this.bids.get(secret)?.seat, this.bids.get(secret)?.revision]);
    expect(played, 'a command is played only on the turn it was meant for, so once at most').toEqual(intended);

    const playedAt = new Map(played.map(([secret, , revision]) => [secret, revision]));
    const unplayed = [...this.bids].filter(([secret]) => !playedAt.has(secret));
    const lost = unplayed.filter(
      ([, { fate, revision }]) => fate === 'acknowledged' && !replay.turns[revision]?.voided,
    );
    expect(lost, 'every acknowledged intent is in the replay, unless its turn was voided').toEqual([]);
    const denied = [...this.bids].filter(
      ([secret, { fate, seat }]) => playedAt.has(secret) && FINAL.includes(fate) && !sharedSeats.includes(seat),
    );
    expect(denied, 'a refused command is not played').toEqual([]);
    return playedAt;
  }

  #checkScreens(replay) {
    const state = auction.create(replay.config);
    const truth = [auction.observe(state)];
    for (const { intents, voided } of replay.turns) {
      truth.push(auction.observe(voided ? state : auction.resolveTurn(state, intents)));
    }
    for (const views of this.screens) {
      const ages = views.map(
        ({ revision, submittedParticipants = [] }) => revision * 10 + submittedParticipants.length,
      );
      expect(ages, 'a client never shows an older view').toEqual(ages.toSorted((a, b) => a - b));
      const observations = views.map(({ turn }) => turn);
      expect(observations, 'only committed turns are shown').toEqual(views.map(({ revision }) => truth[revision]));
    }
  }
}
