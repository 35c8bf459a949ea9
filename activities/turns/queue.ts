import type { Database, Transaction } from '@countersign/prisma/client';
import type { TurnWait } from '@countersign/workflows/protocol/wider-budget';
import { covers } from '@countersign/workflows/rules/budget-scope';
import { type Concurrency, describeWait, planQueue } from '@countersign/workflows/rules/turn-queue';
import { enqueue } from '../outbox/outbox';
import { readPauses } from '../pause/paused';
import { readSettings } from '../settings/read-settings';

// The queue is the turns that have not ended. A turn that was let in keeps its slot only while its
// `heartbeatAt` is fresh, so a dead worker's slot frees itself.

export interface TurnInLine {
  goalId: string;
  title: string;
  project: string;
  number: number;
  agent: string;
  queuedAt: Date;
  held: boolean;
  /** It has a slot: it runs, or was let in a moment ago. */
  active: boolean;
  /** `null` while it runs. */
  waiting: TurnWait | null;
}

type TurnId = Pick<TurnInLine, 'goalId' | 'number'>;

const slotLapsesMs = 30_000;
const longestLine = 5000;

const forWorker: TurnWait = { for: 'worker', place: null, text: 'Waiting for a free worker.' };
const forResume: TurnWait = { for: 'resume', place: null, text: 'Paused, until an admin resumes.' };

/** The limits in force. If there are any, nobody else is let in until the transaction ends. */
export async function lockQueue(tx: Transaction): Promise<Concurrency | null> {
  const { concurrency } = await readSettings(tx);
  if (Object.keys(concurrency).length === 0) return null;
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('countersign.queue'))`;
  return concurrency;
}

/** Oldest first. The turn that is `asking` is in line even if its slot has lapsed. */
export async function readLine(
  db: Transaction,
  limits: Concurrency,
  asking?: TurnId,
): Promise<TurnInLine[]> {
  const rows = await db.turn.findMany({
    where: { status: { in: ['queued', 'running'] } },
    omit: { activity: true },
    include: {
      goal: { select: { title: true, project: true, playbook: true, watch: true, stop: true } },
    },
    orderBy: [{ queuedAt: 'asc' }, { goalId: 'asc' }, { number: 'asc' }],
    take: longestLine,
  });
  const pauses = await readPauses(db);
  const turns = rows.map(({ goal, heartbeatAt, ...row }) => {
    const active = !row.held && Date.now() - (heartbeatAt?.getTime() ?? 0) < slotLapsesMs;
    const paused = pauses.some((pause) => covers(pause, { ...goal, agent: row.agent }));
    const inLine = !active && !paused && !goal.stop && (row.held || isTurn(row, asking));
    return { ...row, ...goal, active, paused, inLine };
  });
  const line = turns.filter((turn) => turn.inLine);
  const active = turns.filter((turn) => turn.active);
  const waits = new Map(planQueue(limits, active, line).map((wait, at) => [line[at], wait]));
  return turns.map((turn) => {
    const wait = waits.get(turn);
    if (turn.active && turn.status === 'running') return { ...turn, waiting: null };
    if (!wait) return { ...turn, waiting: turn.paused ? forResume : forWorker };
    return { ...turn, waiting: { for: 'slot', place: wait.place, text: describeWait(wait) } };
  });
}

export async function mustWaitForSlot(tx: Transaction, asking: TurnId): Promise<boolean> {
  const limits = await lockQueue(tx);
  if (!limits) return false;
  const turn = (await readLine(tx, limits, asking)).find((each) => isTurn(each, asking));
  return turn === undefined || turn.waiting?.for === 'slot';
}

function isTurn(turn: TurnId, other: TurnId | undefined): boolean {
  return turn.goalId === other?.goalId && turn.number === other.number;
}

/** Call it when a slot may have come free. Those that are woken ask for it themselves. */
export async function wakeNextInLine(tx: Transaction): Promise<void> {
  const limits = await lockQueue(tx);
  if (limits) await wakeThoseWithRoom(tx, limits);
}

/** Catches the slots that no turn gave back: a dead worker's, or those of a limit that was lifted. */
export async function sweepQueue(db: Database): Promise<void> {
  await wakeThoseWithRoom(db, (await readSettings(db)).concurrency);
}

async function wakeThoseWithRoom(db: Transaction, limits: Concurrency): Promise<void> {
  const line = await readLine(db, limits);
  const ready = line.filter(({ held, waiting }) => held && waiting?.for === 'worker');
  for (const id of new Set(ready.map(({ goalId }) => goalId))) {
    await enqueue(db, 'wake', { id, run: 0 });
  }
}
