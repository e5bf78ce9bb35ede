export type { Agent, AgentAttempt, AgentView } from './agent.js';
export { type AgentStanding, compareAgents, type CompareAgentsOptions } from './compare.js';
export { playSeat, type PlaySeatOptions } from './play-seat.js';
export type { GameRecord } from './record.js';
