export { HttpError } from './error.js';
export { createHandler } from './handler.js';
export type { HandlerOptions } from './routes.js';
export { httpTransport, type HttpTransportOptions } from './transport.js';
