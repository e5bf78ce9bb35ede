export * from './settlement/index.js';
export * from './arrival/index.js';
export * from './protocol/index.js';

export * from './base/json/index.js';
export * from './mechanics/schedule/index.js';
export * from './mechanics/movement/index.js';
export * from './mechanics/random/index.js';
export * from './session/index.js';
export * from './tools/trace/index.js';
export * from './tools/bots/index.js';
export * from './tools/solve/index.js';
export * from './tools/check/index.js';
export * from './hosting/stores/index.js';
export * from './hosting/host/index.js';
export * from './hosting/client/index.js';
export * from './hosting/http/index.js';
export * from './hosting/socket/index.js';
