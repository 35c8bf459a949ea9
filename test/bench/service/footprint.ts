// Linux only: it reads /proc.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TestService } from '../../harness/service';
import { compare, nowMs, type Row } from '../timing';

const IDLE_MS = 30_000;
const TICKS_A_SECOND = 100;

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

/** The fields after the program's name: the state first, and then the parent. */
const statOf = (pid: number) =>
  readProc(`${pid}/stat`)
    .replace(/^.*\) /s, '')
    .split(' ');

function withDescendants(root: number): number[] {
  const all = readdirSync('/proc').map(Number).filter(Boolean);
  const parents = all.map((pid) => [pid, Number(statOf(pid)[1])]);
  const below = (pid) => [
    pid,
    ...parents.filter(([, up]) => up === pid).flatMap(([p]) => below(p)),
  ];
  return below(root);
}

const sumOver = (root: number, read: (pid: number) => number) =>
  withDescendants(root).reduce((sum, pid) => sum + read(pid), 0);

/** The proportional set size of a process and all below it. */
export const megabytesOf = (root: number) =>
  sumOver(root, (pid) => Number(/^Pss:\s+(\d+)/m.exec(readProc(`${pid}/smaps_rollup`))?.[1] ?? 0)) /
  1024;

/** The processor time of a process and all below it, with those that have ended. */
export const processorMsOf = (root: number) =>
  sumOver(root, (pid) =>
    statOf(pid)
      .slice(11, 15)
      .reduce((sum, ticks) => sum + Number(ticks), 0),
  ) *
  (1000 / TICKS_A_SECOND);

export async function measureStart(service: TestService): Promise<Row[]> {
  async function timeStart(): Promise<number> {
    await service.cli(['down']);
    const fromMs = nowMs();
    await service.start();
    const page = await fetch(`${service.url}/sign-in`);
    if (!(await page.text()).includes('Sign in')) throw new Error('The page did not load');
    return nowMs() - fromMs;
  }
  const [startMs] = await compare({ runs: 5, warmUps: 0 }, timeStart);
  await sleep(IDLE_MS);
  const { supervisor, ...children } = service.pids();
  const parts = Object.entries(children).map(([name, pid]) => ({
    what: `  ${name}`,
    unit: 'MB',
    ours: megabytesOf(pid),
  }));
  return [
    { what: 'A warm start, to a loaded page', unit: 'ms', ours: startMs },
    { what: 'Idle memory of all processes (PSS)', unit: 'MB', ours: megabytesOf(supervisor) },
    ...parts,
  ];
}
