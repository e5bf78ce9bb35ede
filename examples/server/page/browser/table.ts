/** Draws the whole table from the newest view, whenever anything changes. */
import { html, nothing, render, type TemplateResult } from 'lit-html';
import { canonicalJson } from 'quiesce';
import type { Move } from '../../../duel/game.js';
import { type Card, CARDS, foeOf, type Happening, LANES, type Seat } from '../../../duel/table.js';
import { cardFace, RULES } from './cards.js';
import { Connection, type SeatView } from './connection.js';
import { invitationFrom, type Link } from './link.js';
import { tell, tellResult, tellTime, type Voice } from './words.js';

/** What the parts of the page are drawn from, and what they can do. */
interface Scene extends Voice {
  connection: Connection;
  view: SeatView;
  isSending: boolean;
  /** The place in the hand of the card that waits for a lane. */
  picked: number | undefined;
  pick: (place: number | undefined) => void;
  may: (move: Move) => boolean;
  play: (move: Move) => void;
}

export function showTable(link: Link): void {
  const connection = new Connection(link, () => queueMicrotask(draw));
  const invitation = invitationFrom(link);
  let picked: number | undefined;
  let lastOffer = '';

  function sceneOf(view: SeatView): Scene {
    const { game, legalCommands = [] } = view.extensions.session;
    const isSending = connection.sentOn === view.revision;
    const may = (move: Move): boolean =>
      !isSending && legalCommands.some((legal) => canonicalJson(legal) === canonicalJson(move));
    function pick(place: number | undefined): void {
      picked = place;
      draw();
    }
    function play(move: Move): void {
      if (!may(move)) return;
      picked = undefined;
      void connection.send(move, view);
    }
    const foe = game === 'duel-bot' ? 'The bot' : { north: 'South', south: 'North' }[link.seat];
    return { me: link.seat, foe, connection, view, isSending, picked, pick, may, play };
  }

  function draw(): void {
    const view = connection.views.at(-1);
    const scene = view && sceneOf(view);
    const offline = connection.isOffline ? 'Offline. Reconnecting; the clocks keep running.' : '';
    const invite = invitation && view && view.turn.board.turn <= 2 && !view.extensions.session.over;
    render(
      html`<header>
          <h1>The duel</h1>
          <a href="/">New game</a>
        </header>
        <p class="alert" role="alert">${offline || connection.problem}</p>
        ${invite ? inviteBox(invitation) : nothing}
        ${scene ? html`<main class="game">${board(scene)} ${log(scene)}</main>` : nothing}`,
      document.body,
    );
    document.title = view?.extensions.session.yourTurn ? 'Your turn · The duel' : 'The duel';

    // A keyboard that is on the board follows the game to the first thing that can be chosen.
    const offer = `${view?.revision} ${picked} ${scene?.isSending}`;
    if (offer !== lastOffer && document.activeElement?.matches('.card, .pass')) {
      const first = (selector: string): HTMLElement | null =>
        document.querySelector(`${selector}[aria-disabled=false]`);
      (first('.lanes .card') ?? first('.hand .card'))?.focus({ preventScroll: true });
    }
    lastOffer = offer;
  }

  addEventListener('keydown', ({ key }) => {
    if (key === 'Escape') picked = undefined;
  });
  setInterval(draw, 200);
}

const inviteBox = (invitation: string): TemplateResult =>
  html`<label class="invite">
    Send your friend this link. The one in your address bar is yours alone.
    <input readonly .value=${invitation} @focus=${({ target }: { target: HTMLInputElement }) => target.select()} />
  </label>`;

function board(scene: Scene): TemplateResult {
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
      <span class="deck">Cards in the deck: ${view.turn.deckSize}</span>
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
  const isRunning = awaiting.includes(seat) && deadline !== undefined;
  const timeLeft = isRunning ? Math.min(clockMs, deadline - connection.now) : clockMs;
  return html`<div class="player ${seat === me ? 'mine' : 'theirs'}">
    <h2>${seat === me ? 'You' : foe}</h2>
    ${loss(view.turn.board.events.filter((event) => event.kind === 'wound' && event.seat === seat))}
    <span class="life"><b>${life}</b> life</span>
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
      ? [cardFace(creature.card, creature.health), loss(here)]
      : html`<span>Lane ${lane + 1}</span> <b>${died}</b>`;
    if (seat !== me) return html`<div class=${style}>${face}</div>`;
    const move = card ? { card, lane } : { target: lane };
    return html`<button class=${style} aria-disabled=${!may(move)} @click=${() => play(move)}>${face}</button>`;
  });
  const label = seat === me ? 'Your lanes' : `${foe}’s lanes`;
  return html`<div class="row lanes" role="group" aria-label=${label}>${places}</div>`;
}

function handCard({ picked, pick, may }: Scene, card: Card, place: number): TemplateResult {
  const isPlayable = LANES.some((lane) => may({ card, lane }));
  const isPicked = isPlayable && picked === place;
  const toggle = (): void => pick(isPlayable && !isPicked ? place : undefined);
  return html`<button class="card ${card}" aria-disabled=${!isPlayable} aria-pressed=${isPicked} @click=${toggle}>
    ${cardFace(card, CARDS[card].health)}
  </button>`;
}

/** Every move of the game, newest first. Those since this seat's last are marked, however long it was away. */
function log(scene: Scene): TemplateResult {
  const moves = scene.connection.views.map(({ turn }) => turn.board.events).filter((events) => events.length > 0);
  const myLast = moves.findLastIndex(([move]) => move?.seat === scene.me);
  const entries = moves.map(
    (events, index) =>
      html`<li class=${index > myLast ? 'new' : ''}>${events.map((event) => html`<p>${tell(event, scene)}</p>`)}</li>`,
  );
  return html`<aside>
    <h2>What happened</h2>
    ${moves.length === 0 ? html`<p>Nothing yet.</p>` : nothing}
    <ol class="log" reversed tabindex="0" aria-label="Moves, newest first">
      ${entries.reverse()}
    </ol>
    <details ?open=${moves.length < 2}>
      <summary>The rules</summary>
      ${RULES}
    </details>
  </aside>`;
}
