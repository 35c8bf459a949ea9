import { readdirSync, readFileSync } from 'node:fs';
import { execaSync } from 'execa';
import { z } from 'zod';
import { poll } from './poll';

/** A pid is reused, so it names a process only together with the time that it started. */
export const ProcessIdentity = z.object({ pid: z.int().positive(), startTime: z.string() });
export type ProcessIdentity = z.infer<typeof ProcessIdentity>;

const hasProc = process.platform === 'linux';
const killWaitMs = 10_000;

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

function ps(...options: string[]): string {
  return execaSync('ps', options, { reject: false, env: { LC_ALL: 'C', TZ: 'UTC' } }).stdout ?? '';
}

/** `null` once the process is dead, even if nobody has reaped it yet. */
export function identify(pid: number): ProcessIdentity | null {
  if (hasProc) {
    // The fields follow the program's name, which may itself hold spaces and brackets.
    const stat = readProc(`${pid}/stat`);
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (!stat || fields[0] === 'Z') return null;
    return { pid, startTime: `${readProc('sys/kernel/random/boot_id').trim()}/${fields[19]}` };
  }
  const [state, ...started] = ps('-o', 'stat=,lstart=', '-p', String(pid)).trim().split(/\s+/);
  return !state || state.startsWith('Z') ? null : { pid, startTime: started.join(' ') };
}

export function isAlive({ pid, startTime }: ProcessIdentity): boolean {
  return identify(pid)?.startTime === startTime;
}

export function findProcesses(matches: (commandLine: string) => boolean): ProcessIdentity[] {
  const all = hasProc
    ? readdirSync('/proc')
        .filter((name) => /^\d+$/.test(name))
        .map((pid) => `${pid} ${readProc(`${pid}/cmdline`).replaceAll('\0', ' ')}`)
    : ps('-axww', '-o', 'pid=,command=').split('\n');
  return all.flatMap((line) => {
    const [, pid, commandLine] = /^\s*(\d+) (.*)/.exec(line) ?? [];
    return commandLine && matches(commandLine) ? (identify(Number(pid)) ?? []) : [];
  });
}

/** A negative `pid` is a process group. One that has already gone is no failure. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // Callers check for themselves that it has ended.
  }
}

/** Asks with `signal`, then kills after `graceMs`. Resolves once the process is dead. */
export async function endProcess(
  target: ProcessIdentity,
  signal: NodeJS.Signals,
  graceMs: number,
): Promise<void> {
  const isDead = (): boolean => !isAlive(target);
  if (isDead()) return;
  sendSignal(target.pid, signal);
  if (await poll(isDead, graceMs)) return;
  sendSignal(target.pid, 'SIGKILL');
  if (await poll(isDead, killWaitMs)) return;
  throw new Error(`Process ${target.pid} will not end. End it as the user who started it.`);
}
