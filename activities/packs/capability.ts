import type { Artifact } from '@countersign/workflows/protocol/artifact';
import type { Descriptor, JsonObject, Step } from '@countersign/workflows/protocol/effect';
import type { Goal } from '@countersign/workflows/protocol/goal';
import type { Home } from '../service/home';
import type { Workspaces } from '../workspaces/workspaces';

/** Something that Countersign can do to the outside world. Only the effect path calls it. */
export interface Capability {
  descriptor: Descriptor;
  /** Checks what a Goal wrote under `with`, before any agent is paid. Throws a CountersignError. */
  preflight(input: JsonObject, goal: Goal): Promise<void>;
  /**
   * Fills in the defaults, checks the preconditions, and says in words what would happen. With
   * `undo`, `input` is that of the step that landed. Changes nothing. Throws a CountersignError.
   */
  plan(input: JsonObject, undo: boolean, subject: Subject): Promise<Step>;
  /** A compare-and-swap. Throws a CountersignError if the target has moved, having changed nothing. */
  act(step: Step, subject: Subject): Promise<void>;
  /** Looks at the target afresh. */
  readBack(step: Step, subject: Subject): Promise<ReadBack>;
}

export interface Subject {
  goal: Goal;
  artifact: Artifact;
}

export type ReadBack =
  | { state: 'landed'; detail: string; output: JsonObject }
  /** None of the step's work is there. */
  | { state: 'absent' }
  /** Some of it is there, as after a crash midway. Acting again completes it. */
  | { state: 'incomplete'; detail: string };

/** The capabilities, by id. */
export type Catalog = ReadonlyMap<string, Capability>;

export interface PackDependencies {
  workspaces: Pick<Workspaces, 'open'>;
  home: Home;
  env: NodeJS.ProcessEnv;
}
