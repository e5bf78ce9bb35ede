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
const isIn = ({ target }: Event, selector: string): boolean => target instanceof Element && target.matches(selector);

document.addEventListener('keydown', (event) => {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (isIn(event, '[type=search], .paste') || (isIn(event, '[type=range]') && event.key.startsWith('Arrow'))) return;
  const inspector = isPlaying() ? table.review?.inspector : viewer.inspector;
  if ((inspector && stepByKey(inspector, event.key)) || (isPlaying() && playByKey(table, event)))
    event.preventDefault();
});

document.addEventListener('paste', (event) => {
  if (!isPlaying() && !isIn(event, '[type=search]')) viewer.paste(event);
});

document.addEventListener('dragover', (event) => event.preventDefault());
document.addEventListener('drop', (event) => {
  event.preventDefault();
  const file = event.dataTransfer?.files[0];
  if (file) void (isPlaying() ? table.load(file) : viewer.open(file));
});

restoreTheme();
mount(() => html`${header()} ${isPlaying() ? playPage(table) : viewer.view()}`);
