/** What the launcher reads from its descriptor. */
export interface LauncherOrders {
  command: string[];
  env: Record<string, string>;
  forward?: { port: number; socket: string };
}

/**
 * Runs inside a sandbox: forwards a loopback port to the gateway's socket if told to, and starts
 * the command with exactly its environment. That arrives as data, so NODE_OPTIONS and the like
 * never apply to the launcher. It is text so that it needs no file of ours inside.
 */
const source = `
const [fs, net, os] = [require('node:fs'), require('node:net'), require('node:os')];
const fd = Number(process.argv[1]);
const { command, env, forward } = JSON.parse(fs.readFileSync(fd, 'utf8'));
fs.closeSync(fd);
// An agent that clears away its own Node processes, or its process group, must not end this one.
process.title = 'countersign-launcher';
for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGUSR1']) process.on(name, () => {});

function start() {
  require('node:child_process')
    .spawn(command[0], command.slice(1), { env, stdio: 'inherit' })
    .on('exit', (code, signal) => process.exit(code ?? 128 + os.constants.signals[signal]))
    .on('error', (error) => {
      const missing = error.code === 'ENOENT';
      fs.writeSync(2, command[0] + ': ' + (missing ? 'No such file or directory' : error.code) + '\\n');
      process.exit(missing ? 127 : 126);
    });
}

function relay(near) {
  const far = net.connect({ path: forward.socket, allowHalfOpen: true });
  near.on('error', () => far.destroy()).pipe(far);
  far.on('error', () => near.destroy()).pipe(near);
}

if (!forward) start();
else net.createServer({ allowHalfOpen: true, noDelay: true }, relay).listen(forward.port, '127.0.0.1', start);
`;

export function launcherCommand(ordersFd: number): string[] {
  return [process.execPath, '-e', source, String(ordersFd)];
}
