import type { Database } from '@countersign/prisma/client';
import { createAgents } from '../agents/create-agents';
import { createGateway } from '../gateway/create-gateway';
import type { Gateway } from '../gateway/gateway';
import { loadSigner, type Signer } from '../ledger/signing-key';
import { type Catalogs, createCatalogs } from '../packs/catalog';
import { createSandboxes } from '../sandbox/create-sandboxes';
import type { Sandboxes } from '../sandbox/sandbox';
import type { Secrets } from '../secrets/secrets';
import { verifyRebased } from '../verifier/verify-rebased';
import { createWorkspaces } from '../workspaces/create-workspaces';
import { createSetupCache, type SetupCache } from '../workspaces/setup-cache';
import type { Workspaces } from '../workspaces/workspaces';
import type { Home } from './home';
import type { Log } from './log';

export interface Foundations {
  db: Database;
  home: Home;
  env: NodeJS.ProcessEnv;
  secrets: Secrets;
  log: Log;
  /** Where the shipped example agents lie. */
  examplesFolder: string;
}

/** All that a worker's activities are built from. */
export interface Dependencies extends Foundations {
  signer: Signer;
  sandboxes: Sandboxes;
  gateway: Gateway;
  agents: ReturnType<typeof createAgents>;
  workspaces: Workspaces;
  setupCache: SetupCache;
  catalogs: Catalogs;
}

export async function createDependencies(foundations: Foundations): Promise<Dependencies> {
  const sandboxes = createSandboxes(foundations);
  const workspaces = createWorkspaces(foundations);
  const dependencies: Dependencies = {
    ...foundations,
    signer: await loadSigner(foundations.home.signingKey),
    sandboxes,
    gateway: createGateway(foundations),
    agents: createAgents({ ...foundations, sandboxes }),
    workspaces,
    setupCache: createSetupCache(foundations),
    catalogs: createCatalogs({
      ...foundations,
      workspaces,
      verifyRebased: (rebased) => verifyRebased(dependencies, rebased),
    }),
  };
  return dependencies;
}
