// The entry point of the bundle that the worker loads.
export { certifyAgent } from './certification/workflow';
export { awaitChange } from './change/workflow';
export { revertGoal, runGoal } from './goal/workflow';
export { runSlot } from './slot/workflow';
export { holdRound } from './watch/workflow';
