import { html, type TemplateResult } from 'lit-html';

/** A button that asks for a JSON file. */
export function filePicker(
  label: unknown,
  open: (file: File) => unknown,
  emphasis: 'primary' | '' = '',
): TemplateResult {
  const choose = ({ target }: { target: HTMLInputElement }): void => {
    const file = target.files?.[0];
    // Cleared, so that choosing the same file again after an edit opens it again.
    target.value = '';
    if (file) open(file);
  };
  return html`<label class="button ${emphasis}">${label}<input class="unseen" type="file" @change=${choose} /></label>`;
}
