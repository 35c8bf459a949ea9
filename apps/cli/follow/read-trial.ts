import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { ArtifactView, GateView } from '@countersign/workflows/protocol/views';
import type { Api } from '../api/client';

/** The ids of the Proposals at this gate that have a trial. */
export function trialsAt({ arena }: GateView): string[] {
  return arena?.proposals.flatMap(({ id, trial }) => (trial ? id : [])) ?? [];
}

/** The change that an option of a `select` gate stands for. A Proposal's own id names it too. */
export function trialOf(gate: GateView, option: string | undefined): ArtifactView {
  const { arena, id, kind } = gate;
  if (!arena) {
    throw new CountersignError('invalid', `This ${kind} gate has no trials. Leave --option out.`);
  }
  const wanted = arena.bids.find((bid) => bid.id === option)?.proposal ?? option;
  const proposal = arena.proposals.find((one) => one.id === wanted);
  if (proposal?.trial) return proposal.trial.change;
  const trials = trialsAt(gate);
  if (trials.length === 0) {
    throw new CountersignError(
      'not_found',
      `No Proposal at ${id} has a trial, so there is no diff. Read them with: countersign gate show ${id}`,
    );
  }
  const advice = `Name a trial: countersign gate diff ${id} --option ${trials.join('|')}`;
  if (proposal)
    throw new CountersignError('not_found', `Proposal ${wanted} has no trial. ${advice}`);
  const problem =
    option === undefined ? 'Each trial has its own diff.' : `This gate has no option "${option}".`;
  throw new CountersignError('invalid', `${problem} ${advice}`);
}

export async function readTrial(
  api: Api,
  gate: GateView,
  option: string | undefined,
): Promise<{ artifact: ArtifactView; diff: string }> {
  const artifact = trialOf(gate, option);
  const { text } = await api.goal.text.query({ id: gate.goal ?? '', digest: artifact.diff });
  return { artifact, diff: text };
}
