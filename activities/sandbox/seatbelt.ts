import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { MacOSSandboxParams } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';
import type { Confinement } from './confinement';
import { freePort, listenOnLoopback } from './gateway-listener';
import type { Host } from './host';
import { entriesOf, isWithin, trace } from './host-paths';
import { type LauncherOrders, launcherCommand } from './launcher';
import type { Sandbox, SandboxRequest } from './sandbox';
import type { View } from './view';
import { startWatched } from './watchdog';

/** Seatbelt lets everything be read unless it is denied. People's files lie in these. */
const personalFolders = ['/Users', '/Volumes', '/private/tmp', '/private/var/folders'];
const devices = ['/dev/null', '/dev/stdout', '/dev/stderr', '/dev/fd', '/dev/dtracehelper'];

type Opened = Pick<Sandbox, 'paths' | 'sparePort'> & { gatewayPort: number };

export async function openSeatbelt(request: SandboxRequest, host: Host): Promise<Confinement> {
  const wrap = await loadSeatbelt();
  const home = trace(request.home).real;
  const checkout = trace(request.checkout).real;
  const attachments = trace(request.attachments ?? join(home, 'attachments')).real;
  const paths = { checkout, home, attachments };
  const temporary = join(home, 'tmp');
  await mkdir(temporary, { recursive: true });
  const sparePort = await freePort();
  const listener = await listenOnLoopback(request.accept);
  return {
    kind: 'seatbelt',
    paths,
    gatewayUrl: `http://127.0.0.1:${listener.port}`,
    sparePort,
    start({ command, env, view, signal }) {
      const line = wrap(
        seatbeltPolicy({ paths, sparePort, gatewayPort: listener.port }, view, host),
      );
      // The launcher drops the proxy variables that the library adds. /tmp is shared, so closed.
      const orders: LauncherOrders = { command, env: { TMPDIR: temporary, ...env } };
      const outside = { command: ['/bin/sh', '-c', line], env: { PATH: '/usr/bin:/bin' } };
      const input = JSON.stringify(orders);
      return startWatched({ ...outside, cwd: checkout, home, input }, host.path, signal);
    },
    release: listener.close,
  };
}

/**
 * The library's manager keeps one network policy for a whole process, and silently reuses the first.
 * The function beneath it has no state, so each turn gets its own ports.
 */
export async function loadSeatbelt(): Promise<(policy: MacOSSandboxParams) => string> {
  const library = await import('@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js');
  return library.wrapCommandWithSandboxMacOS;
}

export function seatbeltPolicy(opened: Opened, view: View, host: Host): MacOSSandboxParams {
  const { checkout, home, attachments } = opened.paths;
  const layers = (shown: boolean): string[] =>
    view.layers.filter((layer) => layer.shown === shown).map((layer) => layer.path);
  const shown = layers(true).flatMap((path) => around(host.dataFolder, path));
  return {
    command: `exec ${launcherCommand(3).map(quoted).join(' ')}`,
    commandId: 'countersign',
    binShell: '/bin/sh',
    needsNetworkRestriction: true,
    // These two open one loopback port each. `allowLocalBinding` would open all, Temporal's too.
    httpProxyPort: opened.gatewayPort,
    socksProxyPort: opened.sparePort,
    allowLocalBinding: false,
    allowGitConfig: true,
    allowPty: false,
    readConfig: {
      denyOnly: [...personalFolders, ...host.privateFolders, host.dataFolder, ...layers(false)],
      allowWithinDeny: [...shown, checkout, home, attachments],
    },
    writeConfig: { allowOnly: [checkout, home, ...devices], denyWithinAllow: [] },
  };
}

/**
 * All of `path` but the data folder. The library lets a denial inside an allowed folder win over
 * everything, which would close the checkout too.
 */
function around(dataFolder: string, path: string): string[] {
  if (path === dataFolder) return [];
  if (!isWithin(dataFolder, path)) return [path];
  return entriesOf(path)
    .filter((entry) => trace(entry).real === entry)
    .flatMap((entry) => around(dataFolder, entry));
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
