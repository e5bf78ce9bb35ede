import { BrandedError } from '../../base/brand.js';

/** A reply whose status is not 2xx. */
export class HttpError extends BrandedError {
  static override readonly brand = 'quiesce.HttpError';
  override readonly name = 'HttpError';
  readonly status: number;
  /** The host's code, such as `stale_turn`; `undefined` if the body has none, as when a proxy answers. */
  readonly code: string | undefined;
  /** What the reply's `Retry-After` asks for. */
  readonly retryAfterMs: number | undefined;

  constructor(status: number, message: string, code?: string, retryAfterMs?: number) {
    super(message);
    this.status = status;
    this.code = code;
    this.retryAfterMs = retryAfterMs;
  }
}
