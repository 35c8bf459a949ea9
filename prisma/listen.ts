import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';

/** Triggers notify on these. `goal` carries the id of the Goal that changed. */
export const channels = { goal: 'countersign_goal', outbox: 'countersign_outbox' } as const;

/** On `outbox`, the payload of a call for what is not an outbox row: a notice, a webhook or an errand. */
export const CHORES = 'chores';

export interface Listener {
  onNotice(payload: string): void;
  /** Also after each reconnection, when notices may have been missed. */
  onConnect(): void;
}

const reconnectMs = 500;

/** Listens until `signal` aborts, through any number of database restarts. */
export async function listen(
  url: string,
  channel: keyof typeof channels,
  listener: Listener,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    const client = new pg.Client({ connectionString: url, keepAlive: true });
    let onLost = (): void => {};
    const lost = new Promise<void>((resolve) => {
      onLost = resolve;
    });
    client.on('error', onLost).on('end', onLost);
    client.on('notification', (notice) => listener.onNotice(notice.payload ?? ''));
    signal.addEventListener('abort', onLost);
    try {
      await client.connect();
      await client.query(`LISTEN ${channels[channel]}`);
      listener.onConnect();
      await lost;
    } catch {
      // The database is down. The loop tries again.
    }
    signal.removeEventListener('abort', onLost);
    await client.end().catch(() => {});
    if (!signal.aborted) await sleep(reconnectMs);
  }
}
