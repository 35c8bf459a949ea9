import type { ModelApi } from '@countersign/workflows/protocol/definitions';

/** How one agent program is found, pointed at the gateway, and kept from calling home. */
export interface AgentProfile {
  program: string;
  npmPackage: string;
  apis: ModelApi[];
  /** The provider that people most often use it with. `url` is left out for the API's maker. */
  usual: { api: ModelApi; keyVariable: string; model: string; url?: string };
  /** `null` if it has no subscription to use. */
  login: Login | null;
  settings(turn: ProfileTurn): Settings;
}

export interface ProfileTurn {
  /** `null` leaves the choice to the program. */
  model: string | null;
  /** `null` with `login: own`. */
  gateway: { api: ModelApi; url: string; key: string } | null;
  /** The scratch home, as the program sees it. */
  home: string;
  sparePort: number;
}

export interface Settings {
  arguments: string[];
  env: Record<string, string>;
  /** By their paths in the scratch home. */
  files: Record<string, string>;
}

export type LoginFile = Record<string, unknown>;

export interface Login {
  /** The JSON file that holds it, by its path under a home. */
  file: string;
  /** How the owner signs in or renews. It completes "… by running". */
  signIn: string;
  /** A variable of the agent's `env:` that does instead of the file. */
  tokenVariable?: string;
  hosts(model: string | null): string[];
  /**
   * The part of the owner's file that a turn may have, or `null` if it holds no login. A refresh
   * token that works only once is held back: using it would sign the owner out.
   */
  lend(file: LoginFile, model: string | null): { file: LoginFile; expiresAtMs?: number } | null;
}
