import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

/** In bytes, once the garbage has gone. */
export function heapUsed() {
  collectGarbage();
  return process.memoryUsage().heapUsed;
}
