export { HttpError, httpTransport, type HttpTransportOptions } from './transport.js';
