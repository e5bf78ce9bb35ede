import { html, type TemplateResult } from 'lit-html';
import { iconButton } from './icons.js';
import { switchTheme } from './theme.js';

export type Tab = 'play' | 'trace';

/** The tab is kept in the address, so that links, reloading and the back button work. */
export function currentTab(): Tab {
  return location.hash === '#trace' ? 'trace' : 'play';
}

export function header(): TemplateResult {
  const link = (tab: Tab, label: string): TemplateResult =>
    html`<a href="#${tab}" aria-current=${tab === currentTab() ? 'page' : 'false'}>${label}</a>`;
  return html`<header class="masthead">
    <h1>quiesce <small>playground</small></h1>
    <nav>${link('play', 'Play')} ${link('trace', 'Open a trace')}</nav>
    ${iconButton('Light or dark', 'theme', switchTheme)}
  </header>`;
}
