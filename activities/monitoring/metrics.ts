import type { Database } from '@countersign/prisma/client';
import { collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Observer } from './observe';

export interface Metrics {
  observer: Observer;
  contentType: string;
  text(): Promise<string>;
}

const bucketsSeconds = [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300, 1800];

/** What this process has done, and what waits in the whole installation. */
export function createMetrics(db: Database): Metrics {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const durations = new Histogram({
    name: 'countersign_work_seconds',
    help: 'How long requests, activities and model calls took in this process.',
    labelNames: ['kind', 'name', 'outcome'],
    buckets: bucketsSeconds,
    registers: [registry],
  });
  return {
    observer({ kind, name }) {
      const stop = durations.startTimer({ kind, name });
      return { end: (outcome) => void stop({ outcome }) };
    },
    contentType: registry.contentType,
    async text() {
      // With no database these are unknown, so they are left out.
      const waiting = await readWaiting(db).catch(() => new Registry());
      return Registry.merge([registry, waiting]).metrics();
    },
  };
}

async function readWaiting(db: Database): Promise<Registry> {
  const registry = new Registry();
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `countersign_${name}`, help, labelNames, registers: [registry] });

  const goals = gauge('open_goals', 'Open Goals.', 'status');
  for (const status of ['running', 'waiting']) {
    goals.set({ status }, await db.goal.count({ where: { status } }));
  }
  const turns = gauge('open_turns', 'Turns that are in line or under way.', 'status');
  for (const status of ['queued', 'running']) {
    turns.set({ status }, await db.turn.count({ where: { status } }));
  }
  const gates = gauge('open_gates', 'Gates that wait for a decision.', 'kind');
  const byKind = await db.gate.groupBy({ by: 'kind', where: { status: 'open' }, _count: true });
  for (const { kind, _count } of byKind) gates.set({ kind }, _count);
  gauge('outbox_messages', 'Starts and wakes that have yet to reach Temporal.').set(
    await db.outbox.count(),
  );
  gauge('pending_deliveries', 'Notifications that have yet to be sent.').set(
    await db.delivery.count({ where: { status: 'pending' } }),
  );
  return registry;
}
