import { html, type TemplateResult } from 'lit-html';
import { levels, miswired } from '../../vault/levels.js';
import { downloadJson } from '../files/json.js';
import { filePicker } from '../files/picker.js';
import { iconButton } from '../icons.js';
import type { Mode, Table } from './table.js';

const MODES: [Mode, string][] = [
  ['alone', 'Alone'],
  ['together', 'Two seats'],
  ['bot', 'With a bot'],
];

export function toolbar(table: Table): TemplateResult {
  const { match, level, mode } = table;
  const choice = (label: string, chosen: boolean, choose: () => void): TemplateResult =>
    html`<button aria-pressed=${chosen} @click=${choose}>${label}</button>`;
  return html`<div class="toolbar row">
    <div class="choices levels" role="group" aria-label="Level">
      ${[...levels, miswired].map(({ id }) => choice(id, id === level.id, () => table.start(id, mode)))}
    </div>
    <div class="choices" role="group" aria-label="Players">
      ${MODES.map(([each, label]) => choice(label, each === mode, () => table.start(level.id, each)))}
    </div>
    <div class="history row">
      ${iconButton('Restart', 'restart', () => table.start(level.id, mode))}
      ${iconButton('Turn back', 'undo', () => match.goTo(match.revision - 1), match.revision > 0)}
      ${iconButton('Turn forward', 'redo', () => match.goTo(match.revision + 1), match.revision < match.lastRevision)}
      <button @click=${() => downloadJson(`vault-${level.id}.replay.json`, match.replay)}>Save replay</button>
      ${filePicker('Load replay', (file) => table.load(file))}
    </div>
  </div>`;
}
