import type { Database } from '@countersign/prisma/client';
import type { Secrets } from '../secrets/secrets';
import type { Log } from '../service/log';

export interface Timings {
  /** The wait after a first failure. It doubles each time, up to an hour. */
  firstRetryMs: number;
  giveUpAfterMs: number;
  /** For one request, or one step of an SMTP conversation. */
  timeoutMs: number;
}

/** All that sending is built from. Only a worker has it, since only a worker has the secrets. */
export interface Post {
  db: Database;
  env: NodeJS.ProcessEnv;
  secrets: Secrets;
  log: Log;
  /** The console's own address, for links when the settings name no other. */
  ownUrl: string;
  timings: Timings;
}

/** A failure of which the far side has said more than that it failed. */
export class SendError extends Error {
  override readonly name = 'SendError';

  constructor(
    message: string,
    readonly advice: { final?: boolean; waitMs?: number } = {},
  ) {
    super(message);
  }
}
