import { type Logger, pino } from 'pino';
import type { Secrets } from '../secrets/secrets';

export type Log = Logger;

/** JSON lines on standard output. Every line passes the scrubber on its way out. */
export function createLog(name: string, secrets: Pick<Secrets, 'scrub'>, level = 'info'): Log {
  return pino({ name, level, hooks: { streamWrite: secrets.scrub } });
}
