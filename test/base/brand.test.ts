import * as quiesce from 'quiesce';
import { expect, it } from 'vitest';

const NAMES = [
  'GameCheckError',
  'HttpError',
  'IntentCollectionError',
  'PlayError',
  'ProtocolMismatchError',
  'SessionError',
  'SettlementLimitError',
];

it.each(NAMES)('knows the %s of another copy of the library, and takes it for no other', (name) => {
  const foreign = { constructor: { brand: `quiesce.${name}` } };
  expect(NAMES.filter((other) => foreign instanceof quiesce[other])).toEqual([name]);
});
