/** The tab that opens a trace from the user's own game. */
import { html, nothing, type TemplateResult } from 'lit-html';
import { readJsonFile } from '../files/json.js';
import { filePicker } from '../files/picker.js';
import { redraw } from '../redraw.js';
import { Inspector } from '../trace/inspector.js';
import { auditNote, deferredNote, limitNote } from '../trace/notes.js';
import { toReport } from '../trace/report.js';
import { timeline } from '../trace/timeline.js';
import { why } from '../trace/why.js';
import { sampleResult } from './sample.js';

export class Viewer {
  #opened: { title: string; inspector: Inspector } | undefined;
  #problem = '';

  /** What was open stays open if this fails. */
  async open(file: File): Promise<void> {
    try {
      this.#show(file.name, await readJsonFile(file));
    } catch (error) {
      this.#problem = `${file.name} did not open: ${(error as Error).message}.`;
    }
    redraw();
  }

  #show(title: string, value: unknown): void {
    this.#opened = { title, inspector: new Inspector(toReport(value)) };
    this.#problem = '';
  }

  /** The text never enters the field, where laying out a megabyte would stall the page. */
  paste(event: ClipboardEvent): void {
    event.preventDefault();
    const { clipboardData } = event;
    void this.open(clipboardData?.files[0] ?? textFile(clipboardData?.getData('text') ?? ''));
  }

  get inspector(): Inspector | undefined {
    return this.#opened?.inspector;
  }

  view(): TemplateResult {
    const opened = this.#opened;
    // For text that was typed, or put there by an on-screen keyboard, which sends no paste event.
    const submit = ({ target }: { target: HTMLInputElement }): void => {
      void this.open(textFile(target.value));
      target.value = '';
    };
    return html`<main class="viewer ${opened ? '' : 'empty'}">
      <section class="opener card">
        ${opened ? nothing : INTRODUCTION}
        <div class="row">
          ${filePicker('Choose a file', (file) => this.open(file), 'primary')}
          <input aria-label="Paste a trace" placeholder="or paste here" @change=${submit} />
          <button @click=${() => this.#show('Sample: exploding barrels', sampleResult())}>Try a sample</button>
        </div>
        ${this.#problem ? html`<p class="alarm" role="alert">${this.#problem}</p>` : nothing}
      </section>
      ${
        opened
          ? html`${timeline(opened.title, opened.inspector)}
              <aside class="card">
                ${limitNote(opened.inspector)} ${why(opened.inspector, 'Select a job to light up its chain of causes.')}
                ${auditNote(opened.inspector)} ${deferredNote(opened.inspector)}
              </aside>`
          : nothing
      }
    </main>`;
  }
}

function textFile(text: string): File {
  return new File([text], 'Pasted text');
}

const INTRODUCTION = html`<h2>See a turn from your own game</h2>
  <p class="hint">Save any of these as JSON, then choose, paste or drop it here. It never leaves your browser.</p>
  <dl>
    <dt>A trace</dt>
    <dd><code>JSON.stringify(result.trace)</code></dd>
    <dt>A whole result, with its deferred jobs</dt>
    <dd><code>JSON.stringify(result)</code></dd>
    <dt>A limit error, with its loop</dt>
    <dd><code>JSON.stringify(error)</code></dd>
  </dl>`;
