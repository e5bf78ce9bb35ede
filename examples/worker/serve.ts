/** A host's routes over HTTP and sockets, for bodies that fit an object's 128 MB: parsed, one can grow a hundredfold. */
import { createHandler, createSocketHandler, type HandlerOptions, type Host } from 'quiesce';
import type { SocketPair } from './platform.js';

declare const WebSocketPair: SocketPair;

const MAX_BODY_LENGTH = 16_384;
const TOO_LARGE = JSON.stringify({ error: `the body is over ${MAX_BODY_LENGTH} bytes`, code: 'too_large' });

/** For the Worker to return before it wakes an object. The runtime holds a body to its stated length. */
export function refuseLargeBody({ headers, body }: Request): Response | undefined {
  const refuse = (json: string, status: number): Response =>
    new Response(json, { status, headers: { 'content-type': 'application/json' } });
  const length = headers.get('Content-Length');
  if (Number(length) > MAX_BODY_LENGTH) return refuse(TOO_LARGE, 413);
  if (length !== null || body === null) return undefined;
  return refuse(JSON.stringify({ error: 'a body needs a Content-Length', code: 'bad_request' }), 411);
}

export function serve(host: Host, options: HandlerOptions): (request: Request) => Promise<Response> | Response {
  const handler = createHandler(host, options);
  const accept = createSocketHandler(host, options);

  /** Without hibernation, which would forget the waiting reads. */
  function upgrade(request: Request): Response {
    const { 0: webSocket, 1: socket } = new WebSocketPair();
    socket.accept();
    const { message, close } = accept(socket, request);
    socket.addEventListener('message', ({ data }: { data: unknown }) => {
      if (typeof data !== 'string' || data.length <= MAX_BODY_LENGTH) return message(data);
      const id = /^[^\n]*?"id":\s*(\d+)/.exec(data.slice(0, MAX_BODY_LENGTH))?.[1];
      if (id === undefined) socket.close(1009, 'the frame is too large');
      else socket.send(`{"id":${id},"status":413}\n${TOO_LARGE}`);
    });
    socket.addEventListener('close', close);
    socket.addEventListener('error', close);
    return new Response(null, { status: 101, webSocket } as ResponseInit);
  }

  return (request) => (request.headers.get('Upgrade')?.toLowerCase() === 'websocket' ? upgrade : handler)(request);
}
