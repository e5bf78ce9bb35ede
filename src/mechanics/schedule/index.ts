export { createSchedule } from './schedule.js';
export type { QueueResult, Schedule, ScheduleAction, ScheduleOptions, ScheduleStep } from './types.js';
export { defineVerb, refuse, type Refusal, type Verb } from './verb.js';
