export interface SlotActivities {
  /** `wokenAtMs` is by Temporal's clock, which may be ahead of the worker's. */
  takeSlot(input: { schedule: string; wokenAtMs: number }): Promise<void>;
}
