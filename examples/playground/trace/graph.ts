/** Waves as columns, with arrows from cause to effect. Only what is in view is drawn, so any size scrolls freely. */
import { html, nothing, render, type TemplateResult } from 'lit-html';
import { classMap } from 'lit-html/directives/class-map.js';
import { ifDefined } from 'lit-html/directives/if-defined.js';
import { repeat } from 'lit-html/directives/repeat.js';
import { styleMap } from 'lit-html/directives/style-map.js';
import type { Inspector } from './inspector.js';
import { nameOf } from './jobs.js';
import type { JobNode } from './layout.js';

const BOX = { width: 112, height: 38 };
const PITCH = { x: 146, y: 46 };
const MARGIN = { x: 16, top: 36, bottom: 2 };

const xOf = (column: number): number => MARGIN.x + column * PITCH.x;
const yOf = (row: number): number => MARGIN.top + row * PITCH.y;
const px = (length: number): string => `${length}px`;

class TraceGraph extends HTMLElement {
  #inspector: Inspector | undefined;
  #target: JobNode | undefined;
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
    const target = inspector.cursor === 0 ? inspector.layout.nodes[0] : inspector.selected;
    if (target === this.#target) return;
    this.#target = target;
    this.#reveal();
  }

  #reveal(): void {
    if (!this.#target) return this.#draw();
    const { column, row } = this.#target;
    const nearest = (now: number, least: number, most: number): number => Math.min(Math.max(now, least), most);
    this.scrollTo(
      nearest(this.scrollLeft, xOf(column + 1) - this.clientWidth, xOf(column) - MARGIN.x),
      nearest(this.scrollTop, yOf(row + 1) - this.clientHeight, yOf(row) - MARGIN.top),
    );
    this.#draw();
  }

  #draw(): void {
    const inspector = this.#inspector;
    if (!inspector) return;
    const { columns, rows, byStep } = inspector.layout;
    const [left, right] = span(this.scrollLeft, this.clientWidth, PITCH.x);
    const [top, bottom] = span(this.scrollTop, this.clientHeight, PITCH.y);
    const waves = columns.slice(left, right);
    const nodes = waves.flatMap((wave) => wave.slice(top, bottom));
    // Arrows are named by their effect. Those that leave the view count too, or a cause would seem to have none.
    const effects = new Set([
      ...nodes.flatMap((node) => [node, node.firstEffect ?? node]),
      ...inspector.chain.slice(left, right).map(({ step }) => byStep.get(step)!),
    ]);
    const [x, y] = [xOf(left), yOf(top)];
    const arrows = (lit: boolean): string =>
      [...effects]
        .filter(({ entry }) => inspector.chainSteps.has(entry.step) === lit)
        .map((effect) => arrowTo(effect, x, y))
        .join('');

    const size = {
      width: px(xOf(columns.length) - PITCH.x + BOX.width + MARGIN.x),
      height: px(yOf(rows) + MARGIN.bottom),
    };
    render(
      html`<div class="sheet" style=${styleMap(size)}>
        <div class="waves" aria-hidden="true">
          ${waves.map(([first]) => html`<b style="left:${px(xOf(first!.column))}">Wave ${first!.entry.wave}</b>`)}
        </div>
        <svg aria-hidden="true" style=${styleMap({ left: px(x), top: px(y) })}>
          <path d=${arrows(false)} />
          <path class="lit" d=${arrows(true)} />
        </svg>
        ${repeat(
          nodes,
          (node) => node,
          (node) => box(inspector, node),
        )}
      </div>`,
      this,
    );
  }
}
customElements.define('trace-graph', TraceGraph);

/** The first cell in view and the one past the last, with one to spare on each side. */
function span(offset: number, length: number, pitch: number): [number, number] {
  return [Math.max(0, Math.floor(offset / pitch) - 1), Math.ceil((offset + length) / pitch) + 1];
}

/** Measured from a corner near the view, because SVG loses precision millions of pixels out. */
function arrowTo({ cause, column, row }: JobNode, originX: number, originY: number): string {
  if (!cause) return '';
  const [x1, y1] = [xOf(cause.column) + BOX.width - originX, yOf(cause.row) + BOX.height / 2 - originY];
  const [x2, y2] = [xOf(column) - 2 - originX, yOf(row) + BOX.height / 2 - originY];
  return `M${x1} ${y1}C${x1 + 18} ${y1} ${x2 - 24} ${y2} ${x2 - 6} ${y2}h6m-5 -4l5 4l-5 4`;
}

function box(inspector: Inspector, node: JobNode): TemplateResult {
  const { step, wave, job } = node.entry;
  const marks = {
    lit: inspector.chainSteps.has(step),
    later: node.position >= inspector.moment,
    looping: inspector.isInCycle(job),
  };
  const place = {
    left: px(xOf(node.column)),
    top: px(yOf(node.row)),
    width: px(BOX.width),
    height: px(BOX.height),
    '--hue': inspector.hues.get(job.kind),
  };
  return html`<div
    id="step-${step}"
    class="job ${classMap(marks)}"
    style=${styleMap(place)}
    role="option"
    title=${nameOf(job)}
    aria-label="Step ${step}, wave ${wave}, ${nameOf(job)}"
    aria-selected=${node === inspector.selected}
    @click=${() => inspector.select(step)}
  >
    <b>${job.kind}</b><small>#${step}</small><code>${job.key}</code>
    ${inspector.flaggedSteps.has(step) ? html`<i class="flag">!</i>` : nothing}
  </div>`;
}

function moveSelection(inspector: Inspector, event: KeyboardEvent): void {
  const { nodes } = inspector.layout;
  const from = inspector.selected;
  const targets: Record<string, JobNode | undefined> = {
    ArrowLeft: from?.cause,
    ArrowRight: from?.firstEffect,
    ArrowUp: from && nodes[from.position - 1],
    ArrowDown: from && nodes[from.position + 1],
    Home: nodes[0],
    End: nodes.at(-1),
  };
  if (!(event.key in targets) || event.altKey || event.metaKey) return;
  event.preventDefault();
  inspector.seek(((targets[event.key] ?? from)?.position ?? 0) + 1);
}

export function graph(inspector: Inspector): TemplateResult {
  const step = inspector.selected?.entry.step;
  return html`<trace-graph
    role="listbox"
    tabindex="0"
    aria-label="Jobs by wave. Left and right go to cause and effect, up and down follow the order they ran in."
    aria-activedescendant=${ifDefined(step === undefined ? step : `step-${step}`)}
    .inspector=${inspector}
    @keydown=${(event: KeyboardEvent) => moveSelection(inspector, event)}
  ></trace-graph>`;
}
