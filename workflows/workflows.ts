// The entry point of the bundle that the worker loads.
export { certifyAgent } from './certification/workflow';
export { awaitChange } from './change/workflow';
export { revertGoal, runGoal } from './goal/workflow';
