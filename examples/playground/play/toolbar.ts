import { html, nothing, type TemplateResult } from 'lit-html';
import { levels, miswired } from '../../vault/levels.js';
import { downloadJson } from '../files/json.js';
import { filePicker } from '../files/picker.js';
import { icon, iconButton, type IconName } from '../icons.js';
import { count } from '../trace/words.js';
import type { Game, Mode } from './games.js';
import type { Table } from './table.js';

const MODES: [Mode, string][] = [
  ['alone', 'Alone'],
  ['together', 'Two seats'],
  ['bot', 'With a bot'],
];

export function toolbar(table: Table): TemplateResult {
  const { game, match, level, mode } = table;
  const games = table.games.alongside(game);
  const nameOf = ({ title, match: { turns } }: Game): string => `${title}, ${count(turns, 'turn')}`;
  const choice = (label: string, chosen: boolean, choose: () => void): TemplateResult =>
    html`<button aria-pressed=${chosen} @click=${choose}>${label}</button>`;
  // The words give way to the icon where there is no room for them.
  const caption = (name: IconName, words: string): TemplateResult =>
    html`<span class="caption" title=${words}>${icon(name)}<span>${words}</span></span>`;
  return html`<div class="toolbar row">
    <div class="choices levels" role="group" aria-label="Level">
      ${[...levels, miswired].map(({ id }) => choice(id, id === level.id, () => id === level.id || table.choose(id)))}
    </div>
    <div class="choices modes" role="group" aria-label="Players">
      ${MODES.map(([each, label]) => choice(label, each === mode, () => table.choose(level.id, each)))}
    </div>
    <div class="history">
      ${iconButton('Restart', 'restart', () => table.goTo(0))}
      ${iconButton('Turn back', 'undo', () => table.turnBack(), match.world.turn > 0 || match.isPending)}
      ${iconButton('Turn forward', 'redo', () => table.goTo(match.world.turn + 1), match.turnsAhead > 0)}
      <button @click=${() => downloadJson(`vault-${level.id}.replay.json`, match.replay)}>
        ${caption('save', 'Save replay')}
      </button>
      ${filePicker(caption('load', 'Load replay'), (file) => table.open(file))}
    </div>
    ${
      games.length > 1
        ? html`<div class="choices games" role="group" aria-label="Games on this level">
            ${games.map((each) => choice(nameOf(each), each === game, () => table.show(each)))}
          </div>`
        : nothing
    }
  </div>`;
}
