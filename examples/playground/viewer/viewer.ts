/** The tab that opens a trace from the user's own game. */
import { html, nothing, type TemplateResult } from 'lit-html';
import { Loader } from '../files/loader.js';
import { filePicker } from '../files/picker.js';
import { auditNote } from '../trace/audit.js';
import { Inspector } from '../trace/inspector.js';
import { laterNotes, stopNote } from '../trace/notes.js';
import { panel } from '../trace/panel.js';
import { toReport } from '../trace/report.js';
import { timeline } from '../trace/timeline.js';
import { why } from '../trace/why.js';
import { sampleResult } from './sample.js';

export class Viewer {
  #opened: { title: string; inspector: Inspector } | undefined;
  readonly loader = new Loader();

  /** What was open stays open if this fails. */
  open(file: File): Promise<void> {
    return this.loader.load(file, (value) => this.#show(file.name, value));
  }

  #show(title: string, value: unknown): void {
    this.#opened = { title, inspector: new Inspector(toReport(value)) };
    this.loader.dismiss();
  }

  /** The text never enters the field, where laying out a megabyte would stall the page. */
  paste(event: ClipboardEvent): void {
    event.preventDefault();
    const { clipboardData } = event;
    this.#openPasted(clipboardData?.files[0] ?? textFile(clipboardData?.getData('text') ?? ''));
  }

  /** The focus leaves the field, or the keys that step through the trace would be typed there. */
  #openPasted(file: File): void {
    document.querySelector('main')!.focus();
    void this.open(file);
  }

  get inspector(): Inspector | undefined {
    return this.#opened?.inspector;
  }

  view(): TemplateResult {
    const opened = this.#opened;
    const { notice } = this.loader;
    // For text that was typed, or put there by an on-screen keyboard, which sends no paste event.
    const submit = ({ key, target }: KeyboardEvent & { target: HTMLInputElement }): void => {
      if (key !== 'Enter') return;
      this.#openPasted(textFile(target.value));
      target.value = '';
    };
    return html`<main class="viewer ${opened ? '' : 'empty'}" tabindex="-1">
      <section class="opener card">
        ${opened ? nothing : INTRODUCTION}
        <div class="row">
          ${filePicker('Choose a file', (file) => this.open(file), 'primary')}
          <input
            class="paste"
            aria-label="Paste a trace"
            placeholder="or paste here"
            enterkeyhint="go"
            @keydown=${submit}
          />
          <button @click=${() => this.#show('Sample: exploding barrels', sampleResult())}>Try a sample</button>
        </div>
        ${notice ? html`<p class="notice ${notice.tone}" role="alert">${notice.text}</p>` : nothing}
      </section>
      ${opened ? [timeline(opened.title, opened.inspector), notes(opened.inspector)] : nothing}
    </main>`;
  }
}

function notes(inspector: Inspector): unknown {
  return panel(inspector, [
    stopNote(inspector),
    why(inspector, 'Select or find a job to light up its chain of causes.'),
    inspector.causes.ran.length > 0 || inspector.report.pause?.saved.tracing ? auditNote(inspector) : nothing,
    laterNotes(inspector),
  ]);
}

function textFile(text: string): File {
  return new File([text], 'Pasted text');
}

const INTRODUCTION = html`<h2>See a turn from your own game</h2>
  <p class="hint">Save any of these as JSON, then choose, paste or drop it here. It never leaves your browser.</p>
  <dl>
    <dt>A trace</dt>
    <dd><code>JSON.stringify(result.trace)</code></dd>
    <dt>A whole result, settled or paused</dt>
    <dd><code>JSON.stringify(result)</code></dd>
    <dt>A limit error, with its loop</dt>
    <dd><code>JSON.stringify(error)</code></dd>
  </dl>
  <p class="hint">Record with <code>trace: 'full'</code> to learn why a job did not run, too.</p>`;
