/** The parts of Cloudflare's runtime that the example uses. In a project of your own, `wrangler types` gives them all. */

export interface Storage {
  kv: {
    get<Value>(key: string): Value | undefined;
    put(key: string, value: unknown): void;
    list<Value>(options: { prefix: string; start: string; limit?: number }): Iterable<[string, Value]>;
  };
  transactionSync<Result>(work: () => Result): Result;
  setAlarm(at: number): Promise<void>;
  deleteAlarm(): Promise<void>;
}

export interface ObjectId {
  toString(): string;
}

export interface Namespace {
  newUniqueId(): ObjectId;
  /** Throws unless this namespace made the id. */
  idFromString(text: string): ObjectId;
  get(id: ObjectId): { fetch(request: Request): Promise<Response> };
}

export type SocketPair = new () => { 0: WebSocket; 1: WebSocket & { accept(): void } };
