/**
 * An agent in a seat. For each decision it is asked until an answer is played, the game goes on without it, or its tries
 * are used up and the fallback plays. A throw uses no try: a provider that is down must not pass for a weak player.
 */
import { describeError, describeValue } from '../base/describe.js';
import { dismissPromise } from '../base/guards.js';
import { cloneJson } from '../base/json/clone.js';
import { keysOf } from '../base/json/difference.js';
import { isContainer } from '../base/json/value.js';
import type { RandomState } from '../mechanics/random/state.js';
import { readCommand } from '../session/rules.js';
import { PlayError } from '../tools/direct/calls.js';
import type { Agent, AgentAttempt, AgentView, Patience } from './agent.js';

/** What the game made of an answer. */
export type Ruling = { outcome: 'played' | 'overtaken' } | { outcome: 'refused'; reason: string };

export interface Question extends Pick<AgentView, 'revision' | 'observation' | 'legalCommands' | 'legalInterrupts'> {
  /** Plays a checked copy of an answer, on this revision or not at all. */
  play(command: unknown): Promise<Ruling>;
}

/** What the attempts at one decision share. */
interface Decision {
  readonly question: Question;
  readonly refusals: AgentView['refusals'][number][];
  /** With the draws of the answers so far. */
  random: RandomState;
}

type Reply = { answer: unknown } | { outcome: 'late' | 'overtaken' } | { outcome: 'threw'; error: unknown };

export interface Place {
  sessionId: string;
  participantId: string;
  /** What errors call the agent. */
  title: string;
  /** The seat's frozen observations so far. Its owner adds to it. */
  history: readonly unknown[];
  random: RandomState;
}

export class Player {
  private isWanted = false;
  /** The last `history` that was read. Kept here, since what a view's getter holds is slow to be collected. */
  private shown: readonly unknown[] = Object.freeze([]);
  /** Stops waiting for the agent, if it is thinking. */
  private giveUp: ((outcome: 'late' | 'overtaken') => void) | undefined;

  constructor(
    private readonly agent: Agent,
    private readonly place: Place,
    private readonly patience: Patience,
  ) {}

  /** One at a time. */
  async decide(question: Question): Promise<void> {
    const { tries, timeMs, fallback, onAttempt } = this.patience;
    const { sessionId, participantId, title } = this.place;
    const { revision } = question;
    const decision: Decision = { question, refusals: [], random: this.place.random };
    this.isWanted = true;
    for (let used = 0, throws = 0; this.isWanted;) {
      const isFallback = used === tries;
      const attempt = await (isFallback
        ? this.attempt(fallback, decision)
        : this.attempt(this.agent, decision, timeMs));
      const { outcome } = attempt;
      if (outcome === 'played') this.place.random = decision.random;
      if (outcome === 'played' && isFallback) attempt.outcome = 'fallback';
      await onAttempt({ sessionId, participantId, revision, ...attempt });
      if (outcome === 'played' || outcome === 'overtaken') return;
      if (outcome === 'threw') throws++;
      else used++;
      if (!isFallback && throws < tries) continue;
      const who = isFallback ? `the fallback of ${title}` : title;
      const where = `for seat "${participantId}" failed in ${describeValue(sessionId)}, revision ${revision}`;
      const cause = outcome === 'threw' ? attempt.error : new Error(attempt.reason);
      throw new PlayError(`${who} ${where}: ${describeError(cause)}`, { cause });
    }
  }

  /** The open decision is no longer wanted. An answer that is already being played gets its ruling. */
  withdraw(): void {
    this.isWanted = false;
    this.giveUp?.('overtaken');
  }

  private async attempt(
    agent: Agent,
    decision: Decision,
    timeMs?: number,
  ): Promise<Omit<AgentAttempt, 'sessionId' | 'participantId' | 'revision'>> {
    // A copy, so that an attempt that is late or throws leaves no trace in the game.
    const random = { ...decision.random };
    const controller = new AbortController();
    const { reply, ms } = await this.ask(agent, this.viewOf(decision, random, controller), controller, timeMs);
    if (!('answer' in reply)) return { ...reply, ms };
    decision.random = { ...random };
    let command: unknown;
    try {
      command = readCommand(reply.answer);
    } catch (error) {
      const reason = describeError(error);
      decision.refusals.push({ command, reason });
      return { outcome: 'refused', reason, ms };
    }
    const ruling = await decision.question.play(cloneJson(command));
    if (ruling.outcome === 'refused') decision.refusals.push({ command: cloneJson(command), reason: ruling.reason });
    return { ...ruling, command, ms };
  }

  private ask(
    agent: Agent,
    view: AgentView,
    controller: AbortController,
    timeMs: number = Infinity,
  ): Promise<{ reply: Reply; ms: number }> {
    return new Promise((resolve) => {
      const start = performance.now();
      let timer: ReturnType<typeof setTimeout> | undefined;
      const end = (reply: Reply): void => {
        clearTimeout(timer);
        if (this.giveUp === giveUp) this.giveUp = undefined;
        resolve({ reply, ms: performance.now() - start });
      };
      const giveUp = (outcome: 'late' | 'overtaken'): void => {
        end({ outcome });
        controller.abort();
      };
      const answered = (answer: unknown): void => end({ answer });
      const threw = (error: unknown): void => end({ outcome: 'threw', error });
      this.giveUp = giveUp;
      try {
        const returned = agent(view);
        // Only a timer judges the rest: the clock would also charge this agent for the synchronous work of others.
        const leftMs = timeMs - (performance.now() - start);
        if (leftMs < 0) giveUp('late');
        if (!dismissPromise(returned)) return answered(returned);
        if (this.giveUp === giveUp && leftMs < Infinity) timer = setTimeout(() => giveUp('late'), leftMs);
        Promise.resolve(returned).then(answered, threw);
      } catch (error) {
        threw(error);
      }
    });
  }

  /** The agent's own, to change as it likes. */
  private viewOf({ question, refusals }: Decision, random: RandomState, { signal }: AbortController): AgentView {
    const { sessionId, participantId, history } = this.place;
    const { length } = history;
    const show = (): readonly unknown[] =>
      this.shown.length === length ? this.shown : (this.shown = Object.freeze(history.slice(0, length)));
    return {
      sessionId,
      participantId,
      revision: question.revision,
      observation: cloneJson(question.observation),
      legalCommands: cloneJson(question.legalCommands),
      legalInterrupts: cloneJson(question.legalInterrupts),
      refusals: cloneJson(refusals),
      random,
      signal,
      // On demand, or even an agent that never looks back would pay for the length of the game at every turn.
      get history() {
        return show();
      },
    };
  }
}

/**
 * An observation as history keeps it: frozen, since every later view shares it, and made of the parts of the one before
 * wherever they are equal, or a view that holds a log would take quadratic room. It uses `value` up.
 */
export function remember(value: unknown, before: unknown): unknown {
  // Two equal texts are still two.
  if (!isContainer(value)) return value === before ? before : value;
  const parts = isContainer(before) && Array.isArray(before) === Array.isArray(value) ? before : undefined;
  const oldKeys = parts ? [...keysOf(parts)] : [];
  let place = 0;
  let isSame = parts !== undefined;
  for (const key of keysOf(value)) {
    const old = parts && Object.hasOwn(parts, key) ? parts[key] : undefined;
    // The key is its own, so this sets no prototype.
    value[key] = remember(value[key], old);
    isSame &&= value[key] === old && key === oldKeys[place];
    place++;
  }
  return isSame && place === oldKeys.length ? parts : Object.freeze(value);
}
