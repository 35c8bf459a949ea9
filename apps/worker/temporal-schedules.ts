import { digestOf } from '@countersign/activities/ledger/digest';
import type { Scheduler } from '@countersign/activities/schedules/scheduler';
import { durationMs } from '@countersign/workflows/protocol/duration';
import { fieldsOf } from '@countersign/workflows/rules/cron';
import type { Timing } from '@countersign/workflows/rules/slots';
import { zoneNamed } from '@countersign/workflows/rules/wall-clock';
import {
  type Client,
  ScheduleAlreadyRunning,
  type ScheduleHandle,
  ScheduleNotFoundError,
  type ScheduleSpec,
} from '@temporalio/client';

// Whatever an outage has piled up, one wake takes the latest slot. A second may wait behind it, in
// case its slot came just after the first had looked at the clock.
const policies = { overlap: 'BUFFER_ONE', catchupWindow: '10s', pauseOnFailure: false } as const;

/** Ids begin with the installation's task queue, since installations may share a namespace. */
export function createScheduler({ schedule: schedules }: Client, taskQueue: string): Scheduler {
  const prefix = `${taskQueue}/`;
  const handleOf = (id: string): ScheduleHandle => schedules.getHandle(prefix + id);
  return {
    async list() {
      const ids: string[] = [];
      for await (const { scheduleId } of schedules.list()) {
        if (scheduleId.startsWith(prefix)) ids.push(scheduleId.slice(prefix.length));
      }
      return ids;
    },

    async read(id) {
      const held = await handleOf(id).describe().catch(unlessGone);
      if (!held) return null;
      const { workflowType, taskQueue: queue, args } = held.action;
      const all = [held.spec, held.policies, held.state, workflowType, queue, args];
      return { writtenFor: held.state.note, digest: digestOf({ all: JSON.stringify(all) }) };
    },

    async write({ id, timing, digest }) {
      const schedule = {
        spec: specOf(timing),
        action: { type: 'startWorkflow' as const, workflowType: 'runSlot', taskQueue, args: [id] },
        policies,
        state: { paused: false, note: digest },
      };
      try {
        await schedules.create({ scheduleId: prefix + id, ...schedule });
      } catch (error) {
        if (!(error instanceof ScheduleAlreadyRunning)) throw error;
        await handleOf(id).update(() => schedule);
      }
    },

    async remove(id) {
      await handleOf(id).delete().catch(unlessGone);
    },

    async wake(id) {
      await handleOf(id).trigger('SKIP').catch(unlessGone);
    },
  };
}

function specOf({ cron, every = '', timezone = 'UTC' }: Timing): ScheduleSpec {
  if (!cron) return { intervals: [{ every: durationMs(every) }] };
  return { cronExpressions: [fieldsOf(cron).join(' ')], timezone: zoneNamed(timezone) ?? timezone };
}

function unlessGone(error: unknown): null {
  if (error instanceof ScheduleNotFoundError) return null;
  throw error;
}
