import type { DeclaredSchedule } from './declared-schedules';

/** A schedule as Temporal holds it. */
export interface Held {
  /** The `digest` that it was written for. */
  writtenFor: string | undefined;
  /** Of everything about it that decides whether, when and what it starts. */
  digest: string;
}

/** This installation's Temporal Schedules. */
export interface Scheduler {
  /** Their ids. It may lag behind a change. */
  list(): Promise<string[]>;
  read(id: string): Promise<Held | null>;
  /** Creates it, or replaces all of it. */
  write(schedule: DeclaredSchedule): Promise<void>;
  remove(id: string): Promise<void>;
  /** Has it start its workflow now. */
  wake(id: string): Promise<void>;
}
