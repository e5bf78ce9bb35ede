/** The parts of Cloudflare's runtime that the example uses. In a project of your own, `wrangler types` gives them all. */

export interface Storage {
  kv: {
    get<Value>(key: string): Value | undefined;
    put(key: string, value: unknown): void;
    list<Value>(options: { prefix: string }): Iterable<[string, Value]>;
  };
  transactionSync<Result>(work: () => Result): Result;
}

export interface Namespace {
  getByName(name: string): { fetch(request: Request): Promise<Response> };
}

export type SocketPair = new () => { 0: WebSocket; 1: WebSocket & { accept(): void } };
