/** The child process that runs one side of a suite. */
import type { Suite, Work } from './suite.js';

const suite = ((await import(process.argv[2]!)) as { default: Suite }).default;
let work: Work;
let isAsync = false;

function cpuMilliseconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

const requests = {
  describe: () => ({
    title: suite.title,
    cases: (suite.cases ?? []).map((row) => ({ ...row, sides: Object.keys(row.sides) })),
  }),

  async prepare(this: void, index: number, side: string): Promise<unknown> {
    work = await suite.cases![index]!.sides[side]!();
    const result = work();
    isAsync = result instanceof Promise;
    return await result;
  },

  /** Milliseconds for this many calls. */
  async time(this: void, calls: number, cpu: boolean): Promise<number> {
    const now = cpu ? cpuMilliseconds : () => performance.now();
    const start = now();
    if (isAsync) for (let call = 0; call < calls; call++) await work();
    else repeat(work, calls);
    return now() - start;
  },

  report: async () => (await suite.report?.()) ?? [],
};

/** Exported so that the optimiser cannot drop work whose result is unused. */
export let lastResult: unknown;

function repeat(once: Work, calls: number): void {
  for (let call = 0; call < calls; call++) lastResult = once();
}

export type Requests = typeof requests;

process.on('message', ({ name, args }: { name: keyof Requests; args: unknown[] }) => {
  const reply: unknown = Reflect.apply(requests[name], undefined, args);
  void Promise.resolve(reply).then((value) => process.send!({ value }));
});
process.on('disconnect', () => process.exit());
