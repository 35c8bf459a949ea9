// The entry point of the bundle that the worker loads.
export { revertGoal, runGoal } from './goal/workflow';
