import type { FileChange, Preview } from '@countersign/workflows/protocol/artifact';
import type { Base, Dirty } from '@countersign/workflows/protocol/goal';
import type { Connected } from '../connections/of-goal';
import type { Mirror } from './mirror';
import type { RawPath } from './raw-path';

/**
 * Git, on the worker's disk. All that it keeps there is a cache, rebuilt from a Goal's base and
 * the blobs that it names. It never runs git with a checkout's own `.git`, config or attributes.
 */
export interface Workspaces {
  /** Reads the base from the repository and holds it in the mirror. No `git`: an empty folder. */
  freeze(
    goalId: string,
    source: { git?: string; ref?: string; dirty?: Dirty },
    /** Whose connections to use, for a Goal that is not in the ledger. */
    unsubmitted?: Connected,
  ): Promise<Base>;
  /** Lays a revision's files, and a private `.git` at the base, in a new folder. */
  checkout(revision: Revision, folder: string): Promise<Checkout>;
  /** Every path of a revision, with the id of its content. */
  listFiles(revision: Revision): Promise<{ path: string; id: string }[]>;
  /** The mirror, once it holds the revision, and the commit whose tree is the base's. */
  open(revision: Revision): Promise<Opened>;
  /** Lets go of a closed Goal's base. */
  release(goalId: string, base: Base): Promise<void>;
}

/** A Goal's base, or an Artifact on top of it. */
export interface Revision {
  goalId: string;
  base: Base;
  artifact: { tree: string; pack: string } | null;
}

export interface Opened {
  mirror: Mirror;
  baseCommit: string;
}

export interface Checkout {
  /** Call when setup has run: what it left in the folder is then no part of a snapshot. */
  markSetup(): Promise<void>;
  /** What `markSetup` found created, changed or deleted. A dependency folder is one path. */
  setupPaths(): RawPath[];
  /** The revision's own files that differ now from how they were laid. */
  rewritten(): Promise<string[]>;
  /** Call once the sandbox is dead. Stores the pack and the diff as blobs, unless it refuses. */
  snapshot(): Promise<Snapshot>;
}

export type Snapshot =
  | {
      kind: 'taken';
      tree: string;
      files: FileChange[];
      pack: string;
      diff: string;
      diffCut: boolean;
      patch?: string;
      previews?: Preview[];
    }
  /** A nested repository, a symlink that leads outside, a secret, or too much content. */
  | { kind: 'refused'; problem: string };
