import { join } from 'node:path';
import type { Confinement } from './confinement';
import { freePort, listenOnLoopback } from './gateway-listener';
import type { Host } from './host';
import type { SandboxRequest } from './sandbox';
import { startWatched } from './watchdog';

/** No isolation: only an empty environment, a scratch home and a watchdog. */
export async function openUnconfined(request: SandboxRequest, host: Host): Promise<Confinement> {
  const { checkout, home, attachments = join(home, 'attachments') } = request;
  const sparePort = await freePort();
  const listener = await listenOnLoopback(request.accept);
  return {
    kind: 'none',
    paths: { checkout, home, attachments },
    gatewayUrl: `http://127.0.0.1:${listener.port}`,
    sparePort,
    start: ({ command, env, signal }) =>
      startWatched({ command, env, cwd: checkout, home }, host.path, signal),
    release: listener.close,
  };
}
