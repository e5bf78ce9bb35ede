/**
 * A frame is text: a head of JSON, and then, after a line feed, the body that HTTP would carry. So a body is not parsed
 * before its sender is known, and one serialised view serves many sockets.
 *
 *     → {"id":1,"path":"turn?after=4&waitMs=25000","token":"…"}      ← {"id":1,"status":200}⏎{"protocol":…}
 *     → {"id":2,"path":"actions","token":"…"}⏎{"protocol":…}         ← {"id":2,"status":202}⏎{"protocol":…}
 *     → {"cancel":1}
 *     → ping                                                         ← pong
 *
 * To a call with `"delta":true`, a large view comes marked as the socket's next base: whole, with `"base":true`, or as a
 * delta of the last base, with its checksum as `"delta"`.
 */
import { isRecord } from '../../base/json/value.js';
import { parseJson } from '../http/response.js';

export const PING = 'ping';
export const PONG = 'pong';

/** As much as servers allow for HTTP's headers. */
const MAX_HEAD_LENGTH = 16_384;

export interface Frame {
  /** Empty if the frame is junk. */
  head: Record<string, unknown>;
  body: string | undefined;
}

export function writeFrame(head: object, body?: string): string {
  return body === undefined ? JSON.stringify(head) : `${JSON.stringify(head)}\n${body}`;
}

export function readFrame(data: unknown): Frame {
  const text = typeof data === 'string' ? data : '';
  const feed = text.indexOf('\n');
  const line = feed === -1 ? text : text.slice(0, feed);
  const head = line.length > MAX_HEAD_LENGTH ? undefined : parseJson(line);
  return { head: isRecord(head) ? head : {}, body: feed === -1 ? undefined : text.slice(feed + 1) };
}
