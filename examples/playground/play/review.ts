import { boardOf } from '../../vault/board.js';
import type { View } from '../../vault/game.js';
import type { Job } from '../../vault/jobs.js';
import { labelsOf } from '../../vault/view/labels.js';
import { placeOf, type Recording } from '../../vault/view/record.js';
import { Inspector } from '../trace/inspector.js';
import { toReport } from '../trace/report.js';

/** A turn being looked over: it joins the jobs in the graph to the cells of the board. */
export class Review {
  readonly inspector: Inspector;
  /** For each cell that the turn touched, in reading order, the steps that did. */
  readonly stepsByCell = new Map<number, number[]>();
  readonly #label: (job: Job) => string;
  #cell: number | undefined;

  constructor(readonly recording: Recording) {
    this.inspector = new Inspector({
      ...toReport(recording.limit ?? recording),
      isBare: false,
      mayLackDuplicates: false,
    });
    this.#label = labelsOf(recording);
    for (const { cell, kind } of boardOf(recording.start).tiles) {
      const touches = recording.trace.filter(({ step }) => recording.frames[step]!.cells.includes(cell));
      // A beam touches its whole lane whenever anything crosses it, which would bury what else happened there.
      const telling = touches.filter(({ job }) => job.kind !== 'beam');
      const steps = (telling.length > 0 ? telling : touches).map(({ step }) => step);
      if (steps.length > 0 && kind !== 'wall') this.stepsByCell.set(cell, steps);
    }
  }

  /** The board at the moment shown. */
  get view(): View {
    const { cursor } = this.inspector;
    return cursor === undefined ? this.recording.world : this.#viewAfter(cursor - 1);
  }

  /** The cells that the selected job touched. */
  get selectedCells(): readonly number[] {
    const { selected } = this.inspector;
    return selected?.fate === 'ran' ? this.recording.frames[selected.step]!.cells : [];
  }

  /** Where each of the selected job's causes happened, from the seed on. */
  get chainCells(): number[] {
    return this.inspector.chain.map(({ step }) => this.#placeOf(step));
  }

  /** The cell that was asked about, for as long as the selected job is one that touched it. */
  get cell(): number | undefined {
    return this.#cell !== undefined && this.selectedCells.includes(this.#cell) ? this.#cell : undefined;
  }

  /** What a step did, in a player's words. */
  tell(step: number): string {
    return this.#label(this.recording.trace[step]!.job);
  }

  /** Selects the last job to open, close, switch or explode there; failing that, to change the cell, or to touch it. */
  selectCell(cell: number): void {
    const { trace, frames } = this.recording;
    const steps = this.stepsByCell.get(cell)!;
    const isDecisive = (step: number): boolean =>
      isOn(this.#viewAfter(step - 1), cell) !== isOn(this.#viewAfter(step), cell) ||
      (trace[step]!.job.kind === 'blast' && this.#placeOf(step) === cell);
    const changedIt = (step: number): boolean => frames[step]!.changed.includes(cell);
    this.#cell = cell;
    this.inspector.selectStep(steps.findLast(isDecisive) ?? steps.findLast(changedIt) ?? steps.at(-1)!);
  }

  #placeOf(step: number): number {
    return placeOf(this.recording.trace[step]!.job, this.#viewAfter(step - 1));
  }

  #viewAfter(step: number): View {
    return this.recording.frames[step]?.view ?? this.recording.start;
  }
}

export function isOn(view: View, cell: number): boolean {
  return view.open.includes(cell) || view.active.includes(cell);
}
