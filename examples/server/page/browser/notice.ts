/** What the page says above all else, when something is amiss. */
import { html, type TemplateResult } from 'lit-html';
import { type Link, writeLink } from './link.js';

export type Notice = string | TemplateResult;

export const alertBox = (notice: Notice): TemplateResult => html`<p class="alert" role="alert">${notice}</p>`;

export const mendedLink = (fault: string, link: Link): Notice =>
  html`${fault} <a href=${writeLink(link)}>Open the mended link</a>`;
