import { createRandom, type GameDefinition, type RandomState, shuffle } from 'quiesce';

export interface HighCardConfig {
  seats: string[];
  handSize: number;
}

export interface HighCardState {
  hands: Record<string, number[]>;
  won: Record<string, number>;
  /** The cards that nobody has seen played: the hands, and as many again that were never dealt. */
  unplayed: number[];
}

export interface HighCardView extends Omit<HighCardState, 'hands'> {
  hand: number[];
}

export interface PlayCard {
  card: number;
}

function deal(cards: number[], seats: string[], handSize: number, random: RandomState): Record<string, number[]> {
  const deck = shuffle(random, cards);
  return Object.fromEntries(seats.map((seat) => [seat, deck.splice(0, handSize)]));
}

/** Hidden hands and simultaneous turns: all play a card at once, and the highest wins. Early tricks are worth most. */
export const highCard: GameDefinition<HighCardConfig, HighCardState, HighCardView, PlayCard> = {
  id: 'high-card',
  version: '1',
  create({ seats, handSize }, seed) {
    const unplayed = Array.from({ length: 2 * seats.length * handSize }, (_, index) => index + 1);
    const won = Object.fromEntries(seats.map((seat) => [seat, 0]));
    return { hands: deal(unplayed, seats, handSize, createRandom(seed)), won, unplayed };
  },
  participants: ({ hands }) => Object.keys(hands).filter((seat) => hands[seat]!.length > 0),
  observe: ({ hands, won, unplayed }, seat) => ({ hand: hands[seat]!, won, unplayed }),
  legalCommands: ({ hands }, seat) => hands[seat]!.map((card) => ({ card })),
  isCommandLegal: ({ hands }, seat, { card }) => hands[seat]!.includes(card),
  defaultCommand: ({ hands }, seat) => ({ card: Math.min(...hands[seat]!) }),
  resolveTurn(state, intents) {
    const winner = intents.reduce((best, intent) => (intent.command.card > best.command.card ? intent : best));
    state.won[winner.participantId]! += state.hands[winner.participantId]!.length ** 2;
    for (const { participantId, command } of intents) {
      const hand = state.hands[participantId]!;
      hand.splice(hand.indexOf(command.card), 1);
      state.unplayed.splice(state.unplayed.indexOf(command.card), 1);
    }
    return state;
  },
  scores: ({ won }) => won,
};

/** Deals the other seats their hands from the cards that this seat has not seen. */
export function imagineHands({ hand, won, unplayed }: HighCardView, seat: string, random: RandomState): HighCardState {
  const unseen = unplayed.filter((card) => !hand.includes(card));
  const others = Object.keys(won).filter((other) => other !== seat);
  return { hands: { ...deal(unseen, others, hand.length, random), [seat]: hand }, won, unplayed };
}
