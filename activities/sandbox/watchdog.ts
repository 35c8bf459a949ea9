import type { SandboxProcess } from './sandbox';
import { firstInputFd, startTethered } from './tether';

export interface Watched {
  command: string[];
  env: Record<string, string>;
  cwd: string;
  /** The scratch home, by which a process that has left its family is still known. */
  home: string;
  /** Handed to the command on descriptor 3. */
  input?: string;
}

/**
 * Where there is no process namespace, this ends a command's tree when the command exits or the
 * tether sends SIGTERM. A process belongs to the tree if it is in the command's process group, was
 * seen to descend from it, or is a newer orphan whose HOME is the scratch home. One that leaves
 * the group, loses its parent between two looks and changes its HOME is missed.
 */
const source = `
const [fs, os] = [require('node:fs'), require('node:os')];
const { execFileSync, spawn } = require('node:child_process');
const { command, env, cwd, home, input, service } = JSON.parse(fs.readFileSync(${firstInputFd}, 'utf8'));
process.title = 'countersign-watchdog';
const linux = process.platform === 'linux';
const attempt = (act) => { try { return act(); } catch { return ''; } };
const read = (pid, name) => attempt(() => fs.readFileSync('/proc/' + pid + '/' + name, 'latin1'));
const ps = (...flags) => attempt(() => execFileSync('/bin/ps', flags, { encoding: 'utf8', maxBuffer: 1e8 }));

// The start time is part of the key, since process ids are used again.
function living() {
  const rows = linux
    ? fs.readdirSync('/proc').filter(Number).map((pid) => {
        const fields = read(pid, 'stat').replace(/^.*\\) /s, '').split(' ');
        return [pid, fields[0], fields[1], fields[2], fields[19]];
      })
    : ps('-axo', 'pid=,state=,ppid=,pgid=,lstart=').split('\\n').map((line) => line.trim().split(/ +/));
  return new Map(rows.filter(([, state]) => state && state[0] !== 'Z').map(([pid, , parent, group, ...start]) =>
    [+pid, { pid: +pid, parent: +parent, group: +group, key: pid + ' ' + start }]));
}

function hasScratchHome(pid) {
  if (!linux) return (ps('-Eww', '-o', 'command=', '-p', String(pid)).trim() + ' ').includes(' HOME=' + home + ' ');
  return read(pid, 'environ').split('\\0').includes('HOME=' + Buffer.from(home).toString('latin1'));
}

const older = new Set([...living().values()].map((each) => each.key));
const known = new Set();

function look(forStrays) {
  const all = living();
  return [...all.values()].filter((each) => {
    if (older.has(each.key)) return false;
    const line = [];
    for (let next = each; next && line.length < 1000; next = all.get(next.parent)) line.push(next);
    const ours = line.some((one) => one.group === child.pid || known.has(one.key)) ||
      (forStrays && !line.some((one) => one.pid === service) && hasScratchHome(each.pid));
    if (ours) known.add(each.key);
    return ours;
  });
}

function finish(code) {
  for (let round = 0; round < 200 && child.pid; round++) {
    const left = look(true);
    attempt(() => process.kill(-child.pid, 'SIGKILL'));
    if (left.length === 0) break;
    for (const { pid } of left) attempt(() => process.kill(pid, 'SIGKILL'));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  }
  process.exit(code);
}

process.on('SIGTERM', () => finish(143));
const stdio = input === undefined ? [0, 1, 2] : [0, 1, 2, 'pipe'];
const child = spawn(command[0], command.slice(1), { env, cwd, stdio, detached: true })
  .on('exit', (code, signal) => finish(code ?? 128 + os.constants.signals[signal]))
  .on('error', (error) => {
    const missing = error.code === 'ENOENT';
    fs.writeSync(2, command[0] + ': ' + (missing ? 'No such file or directory' : error.code) + '\\n');
    process.exit(missing ? 127 : 126);
  });
child.stdio[3]?.on('error', () => {}).end(input);
setInterval(look, 500, false);
`;

export function startWatched(
  watched: Watched,
  path: string[],
  signal: AbortSignal,
): SandboxProcess {
  return startTethered({
    program: [process.execPath, '-e', source],
    inputs: [JSON.stringify({ ...watched, service: process.pid })],
    path,
    signal,
  });
}
