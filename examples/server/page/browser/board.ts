/** Both sides, the hand and the buttons. */
import { html, nothing, type TemplateResult } from 'lit-html';
import { type Card, CARDS, foeOf, type Happening, LANES, type Seat } from '../../../duel/table.js';
import { cardFace } from './cards.js';
import type { Scene } from './scene.js';
import { tell, tellLife, tellResult, tellTime } from './words.js';

export function board(scene: Scene): TemplateResult {
  const { me, view, may, play, connection } = scene;
  const { over, yourTurn, legalInterrupts } = view.extensions.session;
  const [lastMove] = view.turn.board.events;
  const resign = (): void => {
    if (confirm('Resign, and lose this game?')) void connection.send('resign', view);
  };
  return html`<section class="board" aria-label="Board">
    ${player(scene, foeOf(me))} ${lanes(scene, foeOf(me))}
    <p class="status ${yourTurn || over ? 'lit' : ''}" role="status">
      <span>${lastMove ? tell(lastMove, scene) : 'The cards are dealt.'}</span> <strong>${prompt(scene)}</strong>
    </p>
    ${lanes(scene, me)} ${player(scene, me)}
    <div class="row hand" role="group" aria-label="Your hand">
      ${view.turn.hand.map((card, place) => handCard(scene, card, place))}
    </div>
    <div class="buttons">
      <button class="pass" aria-disabled=${!may('pass')} @click=${() => play('pass')}>Pass</button>
      <span class="deck">${view.turn.deckSize} in the deck</span>
      <button ?disabled=${!legalInterrupts} @click=${resign}>Resign</button>
    </div>
  </section>`;
}

function prompt(scene: Scene): string {
  const { view, foe, picked, isSending } = scene;
  const { board, hand } = view.turn;
  const { over, yourTurn } = view.extensions.session;
  if (over) return tellResult(board, scene);
  if (isSending) return 'Sending…';
  if (!yourTurn) return board.question ? `${foe} is choosing who takes the curse.` : `${foe} is to move.`;
  if (board.question) return 'A witch’s curse! Choose a creature of yours to take 2 damage.';
  if (picked !== undefined) return `Choose a lane for the ${hand[picked]}.`;
  return board.sides[scene.me].lanes.includes(null) ? 'Your turn: pick a card, or pass.' : 'Your lanes are full: pass.';
}

/** What the last move cost a player or a creature. */
function loss(events: Happening[]): TemplateResult | typeof nothing {
  const total = events.reduce((sum, event) => sum + ('amount' in event ? event.amount : 0), 0);
  return total > 0 ? html`<b class="loss">−${total}</b>` : nothing;
}

function player({ me, foe, view, connection }: Scene, seat: Seat): TemplateResult {
  const { life, clockMs } = view.turn.board.sides[seat];
  const { awaiting, deadline } = view.extensions.session;
  const isTimed = awaiting.includes(seat) && deadline !== undefined;
  const timeLeft = isTimed ? Math.min(clockMs, deadline - connection.now) : clockMs;
  const isRunning = isTimed && !connection.isOffline;
  return html`<div class="player ${seat === me ? 'mine' : 'theirs'}">
    <h2>${seat === me ? 'You' : foe}</h2>
    ${loss(view.turn.board.events.filter((event) => event.kind === 'wound' && event.seat === seat))}
    <span class="life"><b>${tellLife(life)}</b> life</span>
    <span class="clock ${isRunning ? 'running' : ''}" role="timer">${tellTime(timeLeft)}</span>
  </div>`;
}

function lanes({ me, foe, view, picked, may, play }: Scene, seat: Seat): TemplateResult {
  const { board, hand } = view.turn;
  const card = picked === undefined ? undefined : hand[picked];
  const places = LANES.map((lane) => {
    const creature = board.sides[seat].lanes[lane];
    const here = board.events.filter((event) => 'lane' in event && event.seat === seat && event.lane === lane);
    const died = here.flatMap((event) => (event.kind === 'death' ? [`The ${event.card} died`] : []));
    const style = `card ${creature?.card ?? 'empty'}`;
    const face = creature
      ? cardFace(creature.card, creature.health, loss(here))
      : html`<span>Lane ${lane + 1}</span> <b>${died}</b>`;
    if (seat !== me) return html`<div class=${style}>${face}</div>`;
    const move = card ? { card, lane } : { target: lane };
    return html`<button class=${style} aria-disabled=${!may(move)} @click=${() => play(move)}>${face}</button>`;
  });
  const label = seat === me ? 'Your lanes' : `${foe}’s lanes`;
  return html`<div class="row lanes ${seat === me ? 'near' : 'far'}" role="group" aria-label=${label}>${places}</div>`;
}

function handCard({ picked, pick, may }: Scene, card: Card, place: number): TemplateResult {
  const isPlayable = LANES.some((lane) => may({ card, lane }));
  const isPicked = isPlayable && picked === place;
  const toggle = (): void => pick(isPlayable && !isPicked ? place : undefined);
  return html`<button class="card ${card}" aria-disabled=${!isPlayable} aria-pressed=${isPicked} @click=${toggle}>
    ${cardFace(card, CARDS[card].health)}
  </button>`;
}
