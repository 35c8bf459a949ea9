import type { Goals } from '../harness/goals';
import type { FarSides } from './far-sides';
import type { Faults } from './faults';
import type { Shape } from './shapes';

export interface Job {
  name: string;
  shape: Shape;
  id?: string;
  firstAdoptGate?: string;
  /** When someone first sent an approval of an effect. */
  approvedAtMs?: number;
  /** Those that the service said that it had taken. */
  votes: { gate: string; verb: string }[];
  doubts: Set<string>;
}

/** Decides each open gate once. What fails is tried again by the next call, as a person would. */
export async function decideGates(goals: Goals, jobs: Job[], far: FarSides, faults: Faults) {
  for (const gate of await goals.api().gate.list.query({})) {
    const job = jobs.find(({ id }) => id === gate.goal);
    if (!job) continue;
    if (gate.kind === 'unknown') job.doubts.add(gate.id);
    // Nobody can say that a step did not happen while its sender may be frozen in mid-send.
    if (gate.kind === 'unknown' && !faults.isCalm()) continue;
    const { verb, ...more } = await decisionOn(gate, job, far);
    const { id, digest } = gate;
    if (verb === 'approve' && ['adopt', 'action'].includes(gate.kind)) {
      job.approvedAtMs ??= Date.now();
    }
    if (verb === 'cancel') await goals.api().goal.cancel.mutate({ id: job.id });
    else {
      await goals.api().gate.vote.mutate({ id, digest, verb, comment: 'Blue', ...more });
      job.votes.push({ gate: id, verb });
    }
  }
}

async function decisionOn({ id, kind, options }, job: Job, far: FarSides) {
  if (kind === 'question') return { verb: 'answer' };
  if (kind === 'budget') return { verb: 'reject' };
  if (kind === 'select') {
    const team = options.find((option) => option.id.endsWith('-team'));
    return { verb: 'approve', choice: (team ?? options[0]).id };
  }
  if (kind === 'unknown') {
    const happened = (await far.effects()).some((effect) => effect.job === job.name);
    return { verb: 'approve', choice: happened ? 'landed' : 'retry' };
  }
  if (kind === 'adopt') job.firstAdoptGate ??= id;
  return { verb: (id === job.firstAdoptGate && job.shape.atAdopt) || 'approve' };
}
