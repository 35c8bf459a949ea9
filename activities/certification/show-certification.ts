import {
  Certificate,
  type CertificateView,
  type CertificationView,
} from '@countersign/workflows/protocol/certification';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { judgeCriteria, unjudged } from '@countersign/workflows/rules/certification/criteria';
import { eventsOf } from '@countersign/workflows/rules/story';
import { usdOf } from '@countersign/workflows/rules/wording';
import { budgetOf, readSpend } from '../budgets/spend';
import { type Caller, inSnapshot, requireRight } from '../people/actor';
import { goalUrl } from '../service/links';
import { certificateOf } from './certificates';
import { findAgent } from './find-agent';
import { readEvaluation } from './read-evaluation';

export function showCertification(caller: Caller, goalId: string): Promise<CertificationView> {
  return inSnapshot(caller, async ({ db, actor, publicUrl }) => {
    const row = await db.certification.findUnique({ where: { goalId }, include: { goal: true } });
    if (!row) {
      const message = `There is no evaluation ${goalId}. Start one with: countersign agent certify NAME`;
      throw new CountersignError('not_found', message);
    }
    const { goal, project, agent } = row;
    requireRight(actor, 'read', project);
    const isOver = goal.status === 'closed';
    const certificate = isOver && row.certificate ? Certificate.parse(row.certificate) : null;
    const begun = row.sightings ? await readEvaluation(db, goalId) : null;
    const faults = eventsOf(begun?.story ?? [], 'fault.recorded').map(({ content }) => content);
    const soFar = begun ? judgeCriteria(begun.agent, begun.manifest, begun.taken) : unjudged();
    const budget = budgetOf(goal);
    const { microUsd, tokens, timeMs, unmetered } = await readSpend(db, goal);
    return {
      id: goalId,
      url: goalUrl(publicUrl, goalId),
      project,
      agent,
      status: isOver ? verdictOf(certificate) : 'running',
      passed: certificate?.passed ?? false,
      reason: goal.reason,
      manifest: certificate?.manifest ?? begun?.manifest ?? null,
      criteria: certificate?.criteria ?? soFar,
      budget: { usd: usdOf(budget.microUsd), timeMs: budget.timeMs },
      spent: { usd: usdOf(microUsd), tokens, timeMs, unmetered },
      restarts: faults.filter(({ blame, turn }) => blame === 'system' && turn !== null).length,
    };
  });
}

function verdictOf(certificate: Certificate | null): CertificationView['status'] {
  if (!certificate) return 'inconclusive';
  return certificate.passed ? 'certified' : 'failed';
}

export async function showCertificate(
  { db, actor }: Caller,
  { project, name }: { project: string; name: string },
): Promise<CertificateView> {
  requireRight(actor, 'read', project);
  return certificateOf(db, (await findAgent(db, project, name)).agent);
}
