/**
 * Waves as columns, with arrows from cause to effect. A nested job is indented under its cause, as in an outline.
 * Only what is in view is drawn, so any size scrolls freely.
 */
import { html, nothing, render, type TemplateResult } from 'lit-html';
import { classMap } from 'lit-html/directives/class-map.js';
import { guard } from 'lit-html/directives/guard.js';
import { ifDefined } from 'lit-html/directives/if-defined.js';
import { repeat } from 'lit-html/directives/repeat.js';
import { styleMap } from 'lit-html/directives/style-map.js';
import { GAP, INDENT, indentOf, MAX_INDENTS } from './captions.js';
import type { Ran } from './causes.js';
import type { Inspector } from './inspector.js';
import { count, nameOf } from './words.js';

const BOX_HEIGHT = 40;
const ROW_PITCH = 47;
const MARGIN = { x: 16, top: 36, bottom: 2 };
/** Arrows to effects that are out of view soon overlap, so a job gets this many for each end of its list. */
const FAR_ARROWS = 4;

const yOf = (row: number): number => MARGIN.top + row * ROW_PITCH;
const px = (length: number): string => `${length}px`;

class TraceGraph extends HTMLElement {
  #inspector!: Inspector;
  #target: Inspector['target'] | undefined;
  readonly #resizes = new ResizeObserver(() => this.#reveal());

  connectedCallback(): void {
    this.onscroll = () => this.#draw();
    this.#resizes.observe(this);
  }

  disconnectedCallback(): void {
    this.#resizes.disconnect();
  }

  /** lit-html sets an object property on every render, so this also follows the selection. */
  set inspector(inspector: Inspector) {
    if (inspector !== this.#inspector) this.scrollTo(0, 0);
    this.#inspector = inspector;
    this.#draw();
    if (inspector.target === this.#target) return;
    this.#target = inspector.target;
    this.#reveal();
  }

  #xOf(column: number): number {
    return MARGIN.x + column * (this.#inspector.captions.width + GAP);
  }

  #reveal(): void {
    const node = this.#target?.node;
    if (node) {
      const { column, row } = node;
      const nearest = (now: number, least: number, most: number): number => Math.min(Math.max(now, least), most);
      this.scrollTo(
        nearest(this.scrollLeft, this.#xOf(column + 1) - this.clientWidth, this.#xOf(column) - MARGIN.x),
        nearest(this.scrollTop, yOf(row + 1) - this.clientHeight, yOf(row) - MARGIN.top),
      );
    }
    this.#draw();
  }

  #draw(): void {
    const { causes, captions, lit, selected } = this.#inspector;
    const [left, right] = span(this.scrollLeft, this.clientWidth, captions.width + GAP);
    const [top, bottom] = span(this.scrollTop, this.clientHeight, ROW_PITCH);
    const waves = causes.columns.slice(left, right);
    const nodes = waves.flatMap((wave) => wave.slice(top, bottom));
    const crossesView = ({ column, row, cause }: Ran): boolean =>
      column >= left &&
      column < right &&
      Math.max(row, cause?.row ?? row) >= top &&
      Math.min(row, cause?.row ?? row) < bottom;
    // Arrows are named by their effect. Those that leave the view count too, or a cause would seem to have none.
    const heads = new Set([
      ...nodes.flatMap((node) => [node, ...node.effects.slice(0, FAR_ARROWS), ...node.effects.slice(-FAR_ARROWS)]),
      ...this.#inspector.chain.filter(crossesView),
    ]);
    const [x, y] = [this.#xOf(left), yOf(top)];
    const toneOf = (head: Ran): string => (lit.has(head) ? 'lit' : head.cause === selected ? 'onward' : 'plain');
    const arrows = (tone: string): string =>
      [...heads].map((head) => (toneOf(head) === tone ? this.#arrowTo(head, x, y) : '')).join('');
    const heading = ([first]: Ran[]): TemplateResult =>
      html`<b style="left:${px(this.#xOf(first!.column))}">Wave ${first!.wave}</b>`;

    const size = {
      width: px(this.#xOf(causes.columns.length) - GAP + MARGIN.x),
      height: px(yOf(causes.rows) + MARGIN.bottom),
    };
    render(
      html`<div class="sheet" style=${styleMap(size)}>
        <div class="waves" aria-hidden="true">${waves.map(heading)}</div>
        <svg aria-hidden="true" style=${styleMap({ left: px(x), top: px(y) })}>
          <path d=${arrows('plain')} />
          <path class="onward" d=${arrows('onward')} />
          <path class="lit" d=${arrows('lit')} />
        </svg>
        ${repeat(
          nodes,
          (node) => node,
          (node) => this.#box(node),
        )}
      </div>`,
      this,
    );
  }

  /** Measured from a corner near the view, because SVG loses precision millions of pixels out. */
  #arrowTo({ cause, column, row, depth }: Ran, originX: number, originY: number): string {
    if (!cause) return '';
    const [y1, y2] = [yOf(cause.row) + BOX_HEIGHT / 2 - originY, yOf(row) + BOX_HEIGHT / 2 - originY];
    const x2 = this.#xOf(column) + indentOf(depth) - 2 - originX;
    const tip = 'm-5 -4l5 4l-5 4';
    // It starts behind its cause's box, so that it also has somewhere to leave from when both have one indent.
    if (depth > 0) return `M${x2 + INDENT} ${y1 + 10}H${x2 - 7}V${y2}H${x2}${tip}`;
    const x1 = this.#xOf(cause.column + 1) - GAP - originX;
    const bend = (x: number, from: number, to: number): string => `C${x + 18} ${from} ${x + 8} ${to} ${x + 26} ${to}`;
    if (cause.column + 1 === column) return `M${x1} ${y1}${bend(x1, y1, y2)}H${x2}${tip}`;
    // In one seat's trace an effect may come waves after its cause. Behind a box, the arrow would seem to start there.
    const [lastGap, lane] = [this.#xOf(column) - GAP - originX, y2 + ROW_PITCH / 2];
    return `M${x1} ${y1}${bend(x1, y1, lane)}H${lastGap}${bend(lastGap, lane, y2)}H${x2}${tip}`;
  }

  #box(node: Ran): TemplateResult {
    const inspector = this.#inspector;
    const { step, wave, depth, job } = node;
    const indent = indentOf(depth);
    const marks = {
      lit: inspector.lit.has(node),
      later: node.position >= inspector.moment,
      looping: inspector.loop.has(node),
      found: inspector.search.matches.has(node),
    };
    const place = {
      left: px(this.#xOf(node.column) + indent),
      top: px(yOf(node.row)),
      width: px(inspector.captions.width - indent),
      height: px(BOX_HEIGHT),
    };
    const caption = (): TemplateResult => {
      const { kind, key, hue } = inspector.captions.of(job);
      return html`<b style="--hue:${hue}">${kind}</b><small>#${step}</small><code>${key}</code>`;
    };
    return html`<div
      id="step-${step}"
      class="job ${classMap(marks)}"
      style=${styleMap(place)}
      role="option"
      title=${nameOf(job)}
      aria-label="Step ${step}, wave ${wave}, ${depth > 0 ? `nested ${count(depth, 'level')} deep, ` : ''}${nameOf(job)}"
      aria-selected=${node === inspector.selected}
      @click=${() => inspector.select(node)}
    >
      ${guard([], caption)} ${inspector.findings.about(node).length > 0 ? html`<i class="flag">!</i>` : nothing}
      ${depth > MAX_INDENTS ? html`<small class="depth">${depth} deep</small>` : nothing}
    </div>`;
  }
}
customElements.define('trace-graph', TraceGraph);

/** The first cell in view and the one past the last, with one to spare on each side. */
function span(offset: number, length: number, pitch: number): [number, number] {
  return [Math.max(0, Math.floor(offset / pitch) - 1), Math.ceil((offset + length) / pitch) + 1];
}

function moveSelection(inspector: Inspector, event: KeyboardEvent): void {
  const { ran } = inspector.causes;
  const from = inspector.chain.at(-1);
  const targets: Record<string, Ran | undefined> = {
    ArrowLeft: from?.cause,
    ArrowRight: from?.effects[0],
    ArrowUp: from && ran[from.position - 1],
    ArrowDown: from && ran[from.position + 1],
    Home: ran[0],
    End: ran.at(-1),
  };
  if (!(event.key in targets) || event.altKey || event.metaKey) return;
  event.preventDefault();
  inspector.select(targets[event.key] ?? from ?? ran[0]);
}

export function graph(inspector: Inspector): TemplateResult {
  const { selected } = inspector;
  return html`<trace-graph
    role="listbox"
    tabindex="0"
    aria-label="Jobs by wave. Left and right go to cause and effect, up and down follow the order they ran in."
    aria-activedescendant=${ifDefined(selected?.fate === 'ran' ? `step-${selected.step}` : undefined)}
    .inspector=${inspector}
    @keydown=${(event: KeyboardEvent) => moveSelection(inspector, event)}
  ></trace-graph>`;
}
