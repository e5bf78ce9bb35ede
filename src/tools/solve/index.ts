export { solve, type SolveOptions, type SolveResult } from './solve.js';
