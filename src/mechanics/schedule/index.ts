export { createSchedule } from './schedule.js';
export type { PlayResult, QueueResult, Schedule, ScheduleAction, ScheduleOptions, ScheduleStep } from './types.js';
export { defineVerb, refuse, type Refusal, type Verb } from './verb.js';
