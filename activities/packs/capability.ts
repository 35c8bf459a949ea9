import type { Database } from '@countersign/prisma/client';
import type { Artifact } from '@countersign/workflows/protocol/artifact';
import type { Descriptor, JsonObject } from '@countersign/workflows/protocol/capability';
import type { Effect, Step } from '@countersign/workflows/protocol/effect';
import type { Goal } from '@countersign/workflows/protocol/goal';
import type { Sandbox } from '../sandbox/sandbox';
import type { Secrets } from '../secrets/secrets';
import type { Home } from '../service/home';
import type { Log } from '../service/log';
import type { VerifyRebased } from '../verifier/verify-rebased';
import type { Workspaces } from '../workspaces/workspaces';

export type Capability = Writer | Reader | CheckoutTool;

/**
 * Changes the outside world. Only the effect path calls `act`. Its methods throw a CountersignError:
 * `unavailable` if the outcome is in doubt or trying again may help, and any other if nothing changed.
 */
export interface Writer {
  kind: 'writer';
  descriptor: Descriptor;
  /** Checks what a Goal wrote under `adopt`, before any agent is paid. */
  preflight(input: JsonObject, goal: Goal): Promise<void>;
  /**
   * Fills in the defaults, checks the preconditions, and says in words what would happen. With
   * `undo`, `input` is that of the step that landed. Changes nothing.
   */
  plan(input: JsonObject, undo: boolean, subject: Subject): Promise<Step>;
  /** What the far side answered, where it offers no `readBack`. The step's `$from` are resolved. */
  act(step: Step, subject: Subject): Promise<Acknowledgement | undefined> | Promise<void>;
  /** Looks at the target afresh. */
  readBack?(step: Step, subject: Subject): Promise<ReadBack>;
}

/** Reads the outside world. Granted reads never ask. */
export interface Reader {
  kind: 'reader';
  descriptor: Descriptor;
  read(input: JsonObject, subject: Subject, signal: AbortSignal): Promise<JsonObject>;
}

/** Reads or edits the turn's own checkout, from inside its sandbox. */
export interface CheckoutTool {
  kind: 'checkout';
  descriptor: Descriptor;
  run(input: JsonObject, bench: Bench): Promise<JsonObject>;
}

export interface Bench {
  goal: Goal;
  sandbox: Sandbox;
  signal: AbortSignal;
}

export interface Subject {
  goal: Goal;
  /** `null` for an agent's own plan. */
  artifact: Artifact | null;
  /** In `act` and `readBack`: the same for every attempt at one step, and for no other step. */
  key?: string;
  /** For an undo: what came of the step that it takes back. */
  undoing?: Effect;
}

export interface Acknowledgement {
  detail: string;
  output: JsonObject;
}

export type ReadBack =
  | ({ state: 'landed' } & Acknowledgement)
  /** None of the step's work is there. */
  | { state: 'absent' }
  /** Some of it is there, as after a crash midway. Acting again completes it. */
  | { state: 'incomplete'; detail: string };

/** The capabilities that one Goal froze. Servers start when first needed, and end at `close`. */
export interface Catalog {
  descriptors: ReadonlyMap<string, Descriptor>;
  /** A macro has a descriptor, and nothing to get. */
  get(id: string): Capability | undefined;
  /** The ids whose tools have changed since an admin accepted them. */
  suspended(): Promise<string[]>;
  /** The present revision of each of these capabilities' packs that has revisions, by pack. */
  revisions(ids: string[]): Promise<Record<string, string>>;
  /** Tries steps on a scratch copy of the packs' state, which is then thrown away. */
  rehearse<T>(use: (tryStep: TryStep) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/** `null` if the capability cannot be rehearsed. Throws a CountersignError if the step would fail. */
export type TryStep = (
  id: string,
  input: JsonObject,
) => Promise<{ output: JsonObject | null; preview: string } | null>;

export interface PackDependencies {
  db: Database;
  workspaces: Pick<Workspaces, 'open'>;
  home: Home;
  env: NodeJS.ProcessEnv;
  secrets: Secrets;
  log: Log;
  /** Runs the Goal's checks on an Artifact that was rebased, and records the Evidence. */
  verifyRebased: VerifyRebased;
}

/** A pack that ships with Countersign. Its descriptors need no dependencies, so any process has them. */
export interface BuiltInPack {
  descriptors: Descriptor[];
  create(dependencies: PackDependencies): Capability[];
}
