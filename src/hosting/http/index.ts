export { HttpError } from './error.js';
export { createHandler, type HandlerOptions } from './handler.js';
export { httpTransport, type HttpTransportOptions } from './transport.js';
