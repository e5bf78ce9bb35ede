/** Joins the two tabs to the window: what is drawn, and where keys, pastes and dropped files go. */
import { html } from 'lit-html';
import { currentTab, header } from './header.js';
import { playByKey } from './play/keys.js';
import { playPage } from './play/page.js';
import { Table } from './play/table.js';
import { mount } from './redraw.js';
import { restoreTheme } from './theme.js';
import { stepByKey } from './trace/timeline.js';
import { Viewer } from './viewer/viewer.js';

const table = new Table();
const viewer = new Viewer();
const isPlaying = (): boolean => currentTab() === 'play';
const currentPage = (): Table | Viewer => (isPlaying() ? table : viewer);
const isShortcut = (event: KeyboardEvent | MouseEvent): boolean => event.ctrlKey || event.metaKey || event.altKey;
const isIn = ({ target }: Event, selector: string): boolean => target instanceof Element && target.matches(selector);

// Why a file did not open is old news at the next input, unless that is to select the message or to copy it.
for (const type of ['click', 'keydown'] as const) {
  document.addEventListener(type, (event) => {
    if (!isShortcut(event) && !isIn(event, 'p.notice, .status p')) currentPage().loader.forgetFailure();
  });
}

document.addEventListener('keydown', (event) => {
  if (event.defaultPrevented || isShortcut(event)) return;
  if (isIn(event, '[type=search], .paste') || (isIn(event, '[type=range]') && event.key.startsWith('Arrow'))) return;
  const { inspector } = currentPage();
  // Moves come first: on some layouts, their keys type the characters that step through a trace.
  if ((isPlaying() && playByKey(table, event)) || (inspector && stepByKey(inspector, event))) event.preventDefault();
});

document.addEventListener('paste', (event) => {
  if (!isPlaying() && !isIn(event, '[type=search]')) viewer.paste(event);
});

document.addEventListener('dragover', (event) => event.preventDefault());
document.addEventListener('drop', (event) => {
  event.preventDefault();
  const file = event.dataTransfer?.files[0];
  if (file) void currentPage().open(file);
});

restoreTheme();
mount(() => html`${header()} ${isPlaying() ? playPage(table) : viewer.view()}`);
