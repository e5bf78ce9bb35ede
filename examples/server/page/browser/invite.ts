import { html, type TemplateResult } from 'lit-html';

function copy({ currentTarget }: { currentTarget: HTMLButtonElement }): void {
  currentTarget.parentElement!.querySelector('input')!.select();
  // `navigator.clipboard` is missing on plain HTTP, which is how a friend on the same network is served.
  currentTarget.textContent = document.execCommand('copy') ? 'Copied' : 'Not copied';
}

export const inviteBox = (invitation: string): TemplateResult =>
  html`<div class="invite">
    <label for="invitation">Send your friend this link, not your own.</label>
    <input
      id="invitation"
      readonly
      .value=${invitation}
      @focus=${({ target }: { target: HTMLInputElement }) => target.select()}
    />
    <button aria-live="polite" @click=${copy}>Copy</button>
  </div>`;
