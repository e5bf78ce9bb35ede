import { html, nothing, type TemplateResult } from 'lit-html';
import { type Card, CARDS } from '../../../duel/table.js';

const FACES: Record<Card, { when: string; does: string; icon: string }> = {
  archer: {
    when: 'On play',
    does: '2 damage opposite.',
    icon: 'M4 5c9-1 16 6 15 15L4 5M4 20 20 4m-5 0h5v5',
  },
  bomb: {
    when: 'On death',
    does: '2 damage opposite, then beside it.',
    icon: 'M17 14a7 7 0 1 1-14 0 7 7 0 0 1 14 0M15 9l3-3m1-4v1m2 2h1M7 14a3 3 0 0 1 3-3',
  },
  ghoul: {
    when: 'On death',
    does: 'The foe loses 2 life.',
    icon: 'M5 21V10a7 7 0 0 1 14 0v11l-3.5-3-3.5 3-3.5-3zM9.5 10v1m5-1v1',
  },
  ogre: {
    when: 'On play',
    does: '1 damage to each one beside it.',
    icon: 'M4 3l4 4h8l4-4v11a8 7 0 0 1-16 0zM8 11l2 1m6-1-2 1M9 15v2h6v-2',
  },
  thorn: {
    when: 'If it survives a hit',
    does: '1 damage opposite.',
    icon: 'M12 22V2m0 16-7-4v-3m7 3 7-4V7m-7 2L7 5',
  },
  witch: {
    when: 'On death',
    does: 'The foe picks one of theirs for 2 damage.',
    icon: 'M2 20h20M6 20l6-17 6 3-3 1 3 13M8 15h9',
  },
};

const SWORD = 'M20 4h-5L7 14l3 3 10-8zM5 12l7 7m-4-3-4 4';
const HEART = 'M12 20 4 12a5 5 0 0 1 8-6 5 5 0 0 1 8 6z';

const picture = (path: string): TemplateResult =>
  html`<svg viewBox="0 0 24 24" aria-hidden="true"><path d=${path} /></svg>`;

/** A narrow card shows the picture, and a wide one the word. */
const stat = (value: number, word: string, path: string): TemplateResult =>
  html`${picture(path)}<b>${value}</b> <span class="unit">${word}</span>`;

/** `badge` stands between the attack and the health, where it covers nothing. */
export function cardFace(card: Card, health: number, badge: TemplateResult | typeof nothing = nothing): TemplateResult {
  const { when, does, icon } = FACES[card];
  return html`<span class="name">${picture(icon)}${card}</span>
    <span class="ability"><b>${when}:</b> ${does.replace(/^(\d) /, '$1\u00a0')}</span>
    <span class="stats">
      <span>${stat(CARDS[card].attack, 'attack', SWORD)}</span>
      ${badge}
      <span class=${health < CARDS[card].health ? 'hurt' : ''}>${stat(Math.max(0, health), 'health', HEART)}</span>
    </span>`;
}

export const RULES = html`<ol class="rules">
  <li>Play a card into an empty lane and draw another, or pass and burn the deck’s top card.</li>
  <li>Each of your creatures then strikes the one opposite it, or your foe if there is none.</li>
  <li>When a player has no life or the deck is empty, whoever has more life wins.</li>
  <li>You have five minutes in all, from your second turn on. Run out, and you lose.</li>
</ol>`;
