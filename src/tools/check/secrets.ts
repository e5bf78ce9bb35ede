/** What a seat is shown does not depend on what it must not know. */
import { describeError, describePath, type Path, quoteJson } from '../../base/describe.js';
import { cloneJson } from '../../base/json/clone.js';
import { copyJson } from '../../base/json/copy.js';
import { findDifference } from '../../base/json/difference.js';
import { equalJson, includesJson } from '../../base/json/equal.js';
import { STATE } from '../../base/json/rules.js';
import { isContainer } from '../../base/json/value.js';
import { randomPick } from '../../mechanics/random/draw.js';
import type { RandomState } from '../../mechanics/random/state.js';
import type { AnyGame } from '../../protocol/game.js';
import { checkLegal, readParticipants, readSampleCommand } from '../../session/rules.js';
import { effortOf } from './budget.js';
import { expectSameView, type Moment, randomAt, readView, type View, viewOf } from './moment.js';
import { JUNK, mutate } from './mutate.js';
import type { Secrets, Subject } from './subject.js';
import { expectSame, Violation, violationOf } from './violation.js';

/** A smaller seed's digits may be in a view by chance. */
const LONG_SEED = 4_294_967_296;

/** The effort of comparing the answers to a few commands. */
const ANSWERS_EFFORT = 200;

export function checkSeedIsHidden({ seed, views }: Moment): void {
  if (Math.abs(seed) <= LONG_SEED) return;
  const digits = String(Math.abs(seed));
  for (const [seat, view] of views) {
    if (!JSON.stringify(view).includes(digits)) continue;
    const [rule, ...path] = pathToText(view, digits);
    if (rule === 'defaultCommand') continue;
    throw new Violation('leaks_seed', `${describePath(`${rule}(state, "${seat}")`, path)} holds the seed`, {
      advice: "It gives away every deal and roll. If this game hides nothing, pass ignore: ['leaks_seed'].",
    });
  }
}

function pathToText(value: unknown, text: string): Path {
  const holder = isContainer(value) && Object.entries(value).find((entry) => JSON.stringify(entry).includes(text));
  return holder ? [Array.isArray(value) ? Number(holder[0]) : holder[0], ...pathToText(holder[1], text)] : [];
}

export function checkSecretsAreKept({ game, budget }: Subject, secrets: Secrets, moment: Moment, tries: number): void {
  const { state, seats, participants } = moment;
  const random = randomAt(moment, 'secrets');
  const unchanged = cloneJson(state);
  budget.spend(tries * seats.length * (effortOf(state) / 2 + ANSWERS_EFFORT));
  for (let done = 0; done < tries; done++) {
    for (const seat of seats) {
      const changed = changeSecrets(secrets, state, seat, random);
      if (equalJson(changed, state)) continue;
      secrets.hasChanged = true;
      const view = viewOf(moment, seat);
      const leak = violationOf(() => {
        expectSame(readParticipants(game, changed, seats), participants, 'participants(state)');
        expectSameView(readView(game, { ...moment, state: changed }, seat), view, seat);
        if (participants.includes(seat)) expectSameAnswers(game, [unchanged, changed], seat, view, random);
      });
      if (!leak) continue;
      const advice = `The cause may be any of its changes, of which the first is: ${findDifference(changed, state, 'state')?.text}`;
      throw leak.revise('leaks_secret', `seat "${seat}" sees what changeSecrets altered`, advice);
    }
  }
}

/** A refusal costs its sender nothing, so one that depends on a secret, or whose reason does, gives that secret away. */
function expectSameAnswers(
  game: AnyGame,
  states: [unknown, unknown],
  seat: string,
  view: View,
  random: RandomState,
): void {
  const { legalCommands: listed, legalInterrupts } = view;
  const likely = listed.length > 0 ? [randomPick(random, listed), randomPick(random, listed)] : [];
  if (game.sampleCommand) likely.push(...states.map((state) => readSampleCommand(game, state, seat, random)));
  const variants = likely.map((command) => mutate(command, states[0], random));
  for (const command of [...likely, ...variants, randomPick(random, JUNK)]) {
    if (includesJson(legalInterrupts, command)) continue;
    const [before, after] = states.map((state) => answerTo(game, state, seat, command));
    if (before === after) continue;
    throw new Violation('leaks_secret', `the answer to ${quoteJson(command)} went from ${before} to ${after}`);
  }
}

/** What a session tells the sender. */
function answerTo(game: AnyGame, state: unknown, participantId: string, command: unknown): string {
  try {
    checkLegal(game, state, { participantId, submissionId: '', command });
    return 'acceptance';
  } catch (refusal) {
    return `a refusal (${describeError(refusal)})`;
  }
}

function changeSecrets(secrets: Secrets, state: unknown, seat: string, random: RandomState): unknown {
  const copy = cloneJson(state);
  secrets.calls++;
  try {
    return copyJson(secrets.change(copy, seat, random) ?? copy, 'state', STATE);
  } catch (cause) {
    throw new Violation('threw', `changeSecrets failed: ${describeError(cause)}`, { cause });
  }
}
