/** Guards against what a player does without meaning to. */

/** A double click, or a key that is held down, presses a button once. */
export function ignoreRepeats(): void {
  function ignore(event: Event): void {
    if (!(event.target instanceof Element && event.target.closest('button'))) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener('click', (event) => event.detail > 1 && ignore(event), { capture: true });
  addEventListener('keydown', (event) => event.repeat && event.key === 'Enter' && ignore(event), { capture: true });
}

/** Only a keyboard puts the focus on a button. After a click, Space is meant to scroll, and would play a card. */
export function keepFocusForKeyboards(): void {
  addEventListener('mousedown', (event) => {
    if (!(event.target instanceof Element && event.target.closest('button, summary'))) return;
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
}

const QUESTION = 'Leave this game? It goes on without you, and only your link leads back to it.';

/** Follows a change of link by loading the page again. While a game is in play, every way out asks first. */
export function askBeforeLeaving(isInPlay: () => boolean): void {
  let mayLeave = false;
  // Safari on a phone never asks before a page unloads, so the page's own links change only the fragment.
  addEventListener('hashchange', ({ oldURL }) => {
    mayLeave = !isInPlay() || confirm(QUESTION);
    if (mayLeave) location.reload();
    else history.pushState(null, '', oldURL);
  });
  addEventListener('beforeunload', (event) => {
    if (isInPlay() && !mayLeave) event.preventDefault();
  });
}
