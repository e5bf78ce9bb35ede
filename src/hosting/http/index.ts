export { createHandler } from './handler.js';
export { HttpError } from './response.js';
export type { HandlerOptions } from './routes.js';
export { httpTransport, type HttpTransportOptions } from './transport.js';
