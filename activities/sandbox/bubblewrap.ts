import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Confinement, Run } from './confinement';
import { listenOnSocket } from './gateway-listener';
import type { Host } from './host';
import { isFolder } from './host-paths';
import { type LauncherOrders, launcherCommand } from './launcher';
import type { SandboxRequest } from './sandbox';
import { firstInputFd, killQuietly, reportFd, startTethered } from './tether';
import type { View } from './view';

// The same in every sandbox, so that what setup built in one checkout works in the next.
const paths = {
  checkout: '/sandbox/checkout',
  home: '/sandbox/home',
  attachments: '/sandbox/attachments',
};
const forward = { port: 18431, socket: '/sandbox/gateway' };

// A root with no privileges misleads programs: tar, for one, tries to change owners and fails.
const isRoot = process.getuid?.() === 0;
const [uid, gid] = isRoot ? [1000, 1000] : [process.getuid?.(), process.getgid?.()];

const isolation = [
  ...['--unshare-all', '--cap-drop', 'ALL', '--die-with-parent', '--new-session', '--clearenv'],
  ...['--hostname', 'sandbox'],
  ...(isRoot ? ['--unshare-user', '--uid', `${uid}`, '--gid', `${gid}`] : []),
];

const madeFiles = Object.entries({
  '/etc/passwd': `root:x:0:0::/root:/bin/sh\nagent:x:${uid}:${gid}:agent:${paths.home}:/bin/sh\n`,
  '/etc/group': `root:x:0:\nagent:x:${gid}:\n`,
  '/etc/hosts': '127.0.0.1 localhost sandbox\n::1 localhost\n',
  '/etc/nsswitch.conf': 'passwd: files\ngroup: files\nhosts: files\n',
});
const argumentsFd = firstInputFd + madeFiles.length;

export async function openBubblewrap(
  bwrap: string,
  request: SandboxRequest,
  host: Host,
): Promise<Confinement> {
  const listener = request.accept ? await listenOnSocket(request.accept) : null;
  const ownFolders = [
    ...['--bind', request.checkout, paths.checkout, '--bind', request.home, paths.home],
    ...(request.attachments ? ['--ro-bind', request.attachments, paths.attachments] : []),
    ...(listener ? ['--ro-bind', listener.path, forward.socket] : []),
  ];
  return {
    kind: 'bubblewrap',
    paths,
    gatewayUrl: `http://127.0.0.1:${forward.port}`,
    sparePort: forward.port + 1,
    start(run) {
      const entry = listener ? throughLauncher(run) : directly(run);
      const options = [...fileSystem(run.view, ownFolders), ...entry.options];
      return startTethered({
        program: [bwrap, ...isolation, '--args', `${argumentsFd}`, '--', ...entry.command],
        inputs: [...madeFiles.map(([, text]) => text), `${options.join('\0')}\0`, ...entry.inputs],
        path: host.path,
        settle: endNamespace,
        signal: run.signal,
      });
    },
    release: async () => listener?.close(),
  };
}

interface Entry {
  command: string[];
  options: string[];
  inputs: string[];
}

function throughLauncher({ command, env }: Run): Entry {
  const orders: LauncherOrders = { command, env, forward };
  return {
    command: launcherCommand(argumentsFd + 1),
    options: [],
    inputs: [JSON.stringify(orders)],
  };
}

function directly({ command, env }: Run): Entry {
  // bubblewrap adds PWD. `env` takes it away, but would read a program's name with "=" as a setting.
  const withoutPwd = command[0]?.includes('=') ? [] : ['/usr/bin/env', '-u', 'PWD', '--'];
  return {
    command: [...withoutPwd, ...command],
    options: Object.entries(env).flatMap(([name, value]) => ['--setenv', name, value]),
    inputs: [],
  };
}

function fileSystem({ layers, links }: View, ownFolders: string[]): string[] {
  const made = madeFiles.flatMap(([path], index) =>
    // Under a mounted /etc, a link may stand where ours would go.
    layers.some((layer) => layer.path === '/etc' || layer.path === path)
      ? ['--ro-bind-data', `${firstInputFd + index}`, `/sandbox${path}`]
      : ['--ro-bind-data', `${firstInputFd + index}`, path],
  );
  return [
    ...['--dev', '/dev', '--proc', '/proc', '--tmpfs', '/tmp', '--tmpfs', '/var/tmp'],
    ...layers.flatMap(({ path, shown }) => {
      if (shown) return ['--ro-bind-try', path, path];
      return isFolder(path) ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
    }),
    ...links.flatMap(({ path, target }) => ['--symlink', target, path]),
    ...made,
    ...ownFolders,
    ...['--remount-ro', '/', '--chdir', paths.checkout, '--info-fd', `${reportFd}`],
  ];
}

/**
 * bubblewrap exits as soon as the command does. The kernel lets the namespace's first process
 * finish dying only after all the others, so that is the one to wait for.
 */
async function endNamespace(report: string): Promise<void> {
  const pid = Number(/"child-pid": *(\d+)/.exec(report)?.[1]);
  for (let look = 0; pid > 0 && look < 1000; look++) {
    const stat = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '');
    if (!/\) [^ZX] /.test(stat)) return;
    if (look === 0) killQuietly(pid);
    await sleep(Math.min(look + 1, 10));
  }
}
