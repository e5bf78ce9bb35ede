import { verifyReplay } from 'quiesce';
import { expect, it } from 'vitest';
import { vault } from '../../../examples/vault/game.js';
import replays from '../../fixtures/vault-replays-1.json';

// Made by the first release. Between them they hold clashes, torn loads, staggers and every kind of job.
it.each(replays)('reaches every stored digest of a game on $config.level', (replay) => {
  expect(verifyReplay(vault, replay)).toMatchObject({ ok: true });
});
