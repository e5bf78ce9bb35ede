/** Keeps what the player is in the middle of, and draws the whole table from the newest view whenever anything changes. */
import { html, nothing, render, type TemplateResult } from 'lit-html';
import { canonicalJson } from 'quiesce';
import type { Move } from '../../../duel/game.js';
import { foeOf } from '../../../duel/table.js';
import { board } from './board.js';
import { Connection, type SeatView } from './connection.js';
import { inviteBox } from './invite.js';
import { type Link, writeLink } from './link.js';
import { log } from './log.js';
import { alertBox, mendedLink, type Notice } from './notice.js';
import type { Scene } from './scene.js';

/** No move is taken for so long after a move or a new question: a press that soon was meant for what was there before. */
const REST_MS = 500;

// The page cannot tell the server's outage from its own.
const OFFLINE = 'Reconnecting… The clocks stand if the server is down, but not if you are offline.';
const BLOCKED = 'Reconnecting… The server is up, but WebSockets are blocked. Try another network or browser.';

export class Table {
  readonly #link: Link;
  readonly #connection: Connection;
  #view: SeatView | undefined;
  #picked: number | undefined;
  #resting: ReturnType<typeof setTimeout> | undefined;
  #lastOffer = '';

  constructor(link: Link) {
    this.#link = link;
    this.#connection = new Connection(link, () => this.#update());
    addEventListener('keydown', ({ key }) => key === 'Escape' && this.#pick(undefined));
    setInterval(() => this.#draw(), 200);
    this.#draw();
  }

  get isInPlay(): boolean {
    return this.#view?.turn.seat === this.#link.seat && !this.#view.extensions.session.over;
  }

  #update(): void {
    const view = this.#connection.views.at(-1);
    // The move may have come from another tab, so a card that was picked here belongs to a turn that is over.
    if (view?.revision !== this.#view?.revision) {
      this.#picked = undefined;
      if (view?.turn.board.question) this.#rest();
    }
    this.#view = view;
    this.#draw();
  }

  #pick(place: number | undefined): void {
    this.#picked = place;
    this.#draw();
  }

  #rest(): void {
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => {
      this.#resting = undefined;
      this.#draw();
    }, REST_MS);
  }

  #sceneOf(view: SeatView): Scene {
    const connection = this.#connection;
    const me = view.turn.seat;
    const { game, legalCommands = [] } = view.extensions.session;
    const foe = game === 'duel-bot' ? 'The bot' : { north: 'South', south: 'North' }[me];
    const isSending = connection.sentOn === view.revision;
    const offered = isSending || this.#resting !== undefined ? [] : legalCommands;
    const may = (move: Move): boolean => offered.some((legal) => canonicalJson(legal) === canonicalJson(move));
    const play = (move: Move): void => {
      if (!may(move)) return;
      this.#picked = undefined;
      this.#rest();
      void connection.send(move, view);
    };
    return {
      me,
      foe,
      connection,
      view,
      isSending,
      picked: this.#picked,
      pick: (place) => this.#pick(place),
      may,
      play,
    };
  }

  #draw(): void {
    const [view, link] = [this.#view, this.#link];
    const { isOffline, areSocketsBlocked, problem } = this.#connection;
    let notice: Notice = problem || (areSocketsBlocked ? BLOCKED : isOffline ? OFFLINE : '');
    let content: TemplateResult | typeof nothing = nothing;
    if (view === undefined) {
      if (!notice) content = html`<p class="status" role="status">Connecting…</p>`;
    } else if (view.turn.seat === link.seat) {
      content = this.#game(this.#sceneOf(view));
    } else {
      const { seat } = view.turn;
      notice = mendedLink(`That link says ${link.seat}, but it opens ${seat}’s seat.`, { ...link, seat });
    }
    render(
      html`<header>
          <h1>The duel</h1>
          <a href="#">New game</a>
        </header>
        ${alertBox(notice)} ${content}`,
      document.body,
    );
    document.title = view?.extensions.session.yourTurn ? 'Your turn · The duel' : 'The duel';
    this.#moveFocus();
  }

  #game(scene: Scene): TemplateResult {
    const { sessionId, seat, friendToken: token } = this.#link;
    const invite = token ? inviteBox(writeLink({ sessionId, seat: foeOf(seat), token })) : nothing;
    // The friend's link leads the page until they have moved.
    const isAwaitingFriend = scene.view.turn.board.turn <= 2 && this.isInPlay;
    return html`${isAwaitingFriend ? invite : nothing}
      <main class="game">
        ${board(scene)}
        <aside>${log(scene)} ${isAwaitingFriend ? nothing : invite}</aside>
      </main>`;
  }

  /** A keyboard that is on the board follows the game to the first thing that can be chosen. */
  #moveFocus(): void {
    const first = (selector: string): HTMLElement | null => document.querySelector(`${selector}[aria-disabled=false]`);
    const choice = first('.lanes .card') ?? first('.hand .card') ?? first('.pass');
    const offer = `${this.#view?.revision} ${this.#picked} ${choice === null}`;
    if (offer !== this.#lastOffer && document.activeElement?.matches('.card, .pass')) {
      choice?.focus({ preventScroll: true });
    }
    this.#lastOffer = offer;
  }
}
