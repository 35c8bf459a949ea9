import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The data folder, and where each thing lies in it. */
export interface Home {
  root: string;
  ownerToken: string;
  signingKey: string;
  hostId: string;
  logs: string;
  /** A bare repository for each repository that Goals use. */
  mirrors: string;
  /** Checkouts and scratch homes, which last for one turn or one verification. */
  scratch: string;
  setupCache: string;
  /** Where `files.export` writes unless told otherwise. */
  exports: string;
}

export function homeAt(root: string): Home {
  return {
    root,
    ownerToken: join(root, 'owner-token'),
    signingKey: join(root, 'signing-key.pem'),
    hostId: join(root, 'host-id'),
    logs: join(root, 'logs'),
    mirrors: join(root, 'mirrors'),
    scratch: join(root, 'scratch'),
    setupCache: join(root, 'setup-cache'),
    exports: join(root, 'exports'),
  };
}

export function findHome(env: NodeJS.ProcessEnv = process.env): Home {
  return homeAt(resolve(env.COUNTERSIGN_HOME || join(homedir(), '.countersign')));
}
