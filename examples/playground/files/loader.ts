import { redraw } from '../redraw.js';
import { parseJson, readBytes } from './json.js';

/** Reads JSON files for one tab. What was asked for last wins, however long an earlier file takes. */
export class Loader {
  /** What to tell the user: that a file is being read, or why it did not open. */
  notice: { tone: 'waiting' | 'bad'; text: string } | undefined;

  /** `use` throws if the value will not do, and must then leave what was open as it was. */
  async load(file: File, use: (value: unknown) => void): Promise<void> {
    const reading = (this.notice = { tone: 'waiting', text: `Opening ${file.name}…` });
    redraw();
    try {
      // Parsing a large file holds up the page, so the notice is painted first.
      await new Promise(requestAnimationFrame);
      const bytes = await readBytes(file);
      if (this.notice !== reading) return;
      use(parseJson(bytes));
      this.dismiss();
    } catch (error) {
      if (this.notice !== reading) return;
      // A browser's own messages bring their full stop.
      const cause = (error as Error).message.replace(/\.$/, '');
      this.notice = { tone: 'bad', text: `${file.name} did not open: ${cause}.` };
    }
    redraw();
  }

  forgetFailure(): void {
    if (this.notice?.tone === 'bad') this.dismiss();
  }

  /** Clears the notice, and gives up on the file being read. */
  dismiss(): void {
    this.notice = undefined;
  }
}
