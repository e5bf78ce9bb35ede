import { html, type TemplateResult } from 'lit-html';

const PATHS = {
  first: 'M6 5v14M18 6l-7 6l7 6',
  back: 'M15 6l-7 6l7 6',
  forward: 'M9 6l7 6l-7 6',
  last: 'M18 5v14M6 6l7 6l-7 6',
  up: 'M6 15l6-6l6 6',
  down: 'M6 9l6 6l6-6',
  north: 'M12 19V5M6 11l6-6l6 6',
  south: 'M12 5v14M6 13l6 6l6-6',
  west: 'M19 12H5M11 6l-6 6l6 6',
  east: 'M5 12h14M13 6l6 6l-6 6',
  wait: 'M7 4h10M7 20h10M8 4c0 7 8 9 8 16M16 4c0 7-8 9-8 16',
  restart: 'M5 12a7 7 0 1 0 2.5-5.4L5 9M5 4v5h5',
  undo: 'M9 5l-4 4l4 4M5 9h9a5 5 0 0 1 0 10h-3',
  redo: 'M15 5l4 4l-4 4M19 9h-9a5 5 0 0 0 0 10h3',
  save: 'M12 4v11M7 10l5 5l5-5M5 20h14',
  load: 'M12 15V4M7 9l5-5l5 5M5 20h14',
  heart: 'M12 20l-7-7a4.7 4.7 0 0 1 7-6a4.7 4.7 0 0 1 7 6z',
  theme: 'M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18v18M12 8h8M12 12h9M12 16h8',
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}

/** Never truly disabled: a button that became so would drop the keyboard's focus. */
export function iconButton(label: string, name: IconName, act: () => void, enabled = true): TemplateResult {
  return html`<button aria-label=${label} title=${label} aria-disabled=${!enabled} @click=${() => enabled && act()}>
    ${icon(name)}
  </button>`;
}
