export { createSocketHandler, type SocketHandlerOptions } from './handler.js';
export { socketTransport, type SocketTransportOptions } from './transport.js';
