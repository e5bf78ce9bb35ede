import { request } from 'node:http';
import type { HttpTransportOptions } from 'quiesce';

/** The load comes from the same machine, where Node's `fetch` takes more of it than the servers do. */
export const lightFetch: HttpTransportOptions['fetch'] = (url, { method, headers, body }) =>
  new Promise((resolve, reject) => {
    const sent = request(url, { method, headers }, (reply) => {
      let text = '';
      reply.setEncoding('utf8').on('error', reject);
      reply.on('data', (chunk: string) => (text += chunk));
      reply.on('end', () => resolve({ status: reply.statusCode!, text: () => Promise.resolve(text) }));
    });
    sent.on('error', reject).end(body);
  });
