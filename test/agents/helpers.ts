/** Every seat stakes 1 to 3 at once, for some rounds, and scores what it staked. A stake of 13 is taken, and then jams the turn. */
export function stakes({ seats = ['a', 'b'], rounds = 1, ...change } = {}) {
  return {
    id: 'stakes',
    version: '1',
    create: () => ({ round: 0, waves: 0, staked: Object.fromEntries(seats.map((seat) => [seat, 0])) }),
    participants: ({ round }) => (round < rounds ? seats : []),
    observe: ({ round, waves, staked }, seat) => ({ round, waves, own: { staked: staked[seat] } }),
    legalCommands: () => [1, 2, 3],
    isCommandLegal: (_state, _seat, stake) => [1, 2, 3, 13].includes(stake),
    whyIllegal: () => 'stake 1 to 3',
    resolveTurn(state, intents) {
      for (const { participantId, command } of intents) {
        if (command === 13) throw new Error('jammed');
        state.staked[participantId] += command;
      }
      return { ...state, round: state.round + 1 };
    },
    legalInterrupts: () => ['wave', 'end'],
    resolveInterrupt: (state, { command }) =>
      command === 'end' ? { ...state, round: rounds } : { ...state, waves: state.waves + 1 },
    defaultCommand: () => 1,
    scores: ({ staked }) => staked,
    ...change,
  };
}

/** Gives these answers in turn, and then the last again. A function is called with the view. It keeps its `views`. */
export function scripted(...answers) {
  const views = [];
  const agent = (view) => {
    const answer = answers[Math.min(views.push(view), answers.length) - 1];
    return typeof answer === 'function' ? answer(view) : answer;
  };
  return Object.assign(agent, { views });
}

export const hang = () => new Promise(() => {});

/** `onAttempt`, and what it has heard, as "seat revision outcome". */
export function attemptLog() {
  const attempts = [];
  const told = () => attempts.map(({ participantId, revision, outcome }) => `${participantId} ${revision} ${outcome}`);
  return { attempts, told, onAttempt: (attempt) => void attempts.push(attempt) };
}

export const rejection = (promise) =>
  promise.then(
    () => Promise.reject(new Error('it did not reject')),
    (error) => error,
  );
