/** Does the work once. What it returns (or resolves to) the first time is compared between the sides. */
export type Work = () => unknown;

/** One row of a table. Each side runs in a process of its own. */
export interface Case {
  name: string;
  /** By column. The first is quiesce; each other is shown with its time as a multiple of the first's. */
  sides: Record<string, () => Work | Promise<Work>>;
  /** How many operations one call does; times are shown per operation. Default 1. */
  operations?: number;
  /** Set where the sides rightly give different results, as two random generators do. */
  resultsDiffer?: true;
}

export type Row = Record<string, string | number>;

/** The default export of a file in `suites/`. */
export interface Suite {
  title: string;
  cases?: readonly Case[];
  /** Figures that are not the time of a call, such as bytes or latency, as tables. Runs in a process of its own. */
  report?(): Row[][] | Promise<Row[][]>;
}
