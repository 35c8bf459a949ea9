import type { Transaction } from '@countersign/prisma/client';
import {
  Certificate,
  type CertificateView,
  EVALUATION,
} from '@countersign/workflows/protocol/certification';
import { type Agent, Provider } from '@countersign/workflows/protocol/definitions';
import { Turn } from '@countersign/workflows/protocol/turn';
import { getObject } from '../ledger/blobs';
import { scriptsOf, versionOfAgent, versionOfProvider } from './agent-version';

const mostEvaluationsRead = 50;

/** The latest verdict on this version of the agent counts, so going back to a version needs no new one. */
export async function certificateOf(db: Transaction, agent: Agent): Promise<CertificateView> {
  const rows = await db.certification.findMany({
    where: { project: agent.project, agent: agent.name },
    select: { goalId: true, certificate: true, goal: { select: { status: true } } },
    orderBy: { createdAt: 'desc' },
    take: mostEvaluationsRead,
  });
  const running = rows.find(({ goal }) => goal.status !== 'closed')?.goalId ?? null;
  const verdicts = rows.flatMap(({ goalId, certificate }) =>
    certificate ? [{ goal: goalId, certificate: Certificate.parse(certificate) }] : [],
  );
  const version = versionOfAgent(agent);
  const latest =
    verdicts.find(({ certificate }) => certificate.manifest.agentVersion === version) ??
    verdicts[0];
  if (!latest) {
    const reason = 'It has not been evaluated.';
    return { status: 'none', reason, certificate: null, goal: null, running };
  }
  const change = await whatChanged(db, agent, latest.certificate);
  if (change) return { status: 'outdated', reason: change, ...latest, running };
  const failed = latest.certificate.criteria.filter(({ result }) => result === 'failed');
  const reason = `It failed: ${failed.map(({ title }) => title).join('; ')}.`;
  return latest.certificate.passed
    ? { status: 'certified', reason: 'It passed the evaluation.', ...latest, running }
    : { status: 'failed', reason, ...latest, running };
}

async function whatChanged(
  db: Transaction,
  agent: Agent,
  { evaluation, manifest, at }: Certificate,
): Promise<string | null> {
  if (evaluation !== EVALUATION) return 'The evaluation has changed since it was taken.';
  if (manifest.model !== (agent.model ?? null)) {
    return `It was evaluated with ${manifest.model ?? 'no model'}, and now has ${agent.model ?? 'none'}.`;
  }
  if (manifest.agentVersion !== versionOfAgent(agent)) {
    return 'Its definition has changed since it was evaluated.';
  }
  if (manifest.provider !== versionOfProvider(await providerOf(db, agent))) {
    return "Its provider's API or address has changed since it was evaluated.";
  }
  const scripts = Object.entries(await scriptsOf(agent));
  const edited = scripts.find(([path, digest]) => (manifest.files[path] ?? digest) !== digest);
  if (edited) return `${edited[0]} has changed since it was evaluated.`;
  const program = manifest.program && (await programSince(db, agent, new Date(at)));
  if (!program || program === manifest.program) return null;
  return `It was evaluated as ${manifest.program}, and has since reported ${program}.`;
}

async function providerOf(db: Transaction, { project, provider }: Agent): Promise<Provider | null> {
  if (!provider) return null;
  const row = await db.definition.findFirst({
    where: { project, kind: 'provider', name: provider },
  });
  return row && getObject(db, row.digest, Provider);
}

/** A program is upgraded outside Countersign, so only its latest turn can tell. */
async function programSince(db: Transaction, agent: Agent, since: Date): Promise<string | null> {
  const turn = await db.turn.findFirst({
    where: {
      agent: agent.name,
      status: 'ended',
      startedAt: { gt: since },
      goal: { project: agent.project, submittedAt: { gt: since } },
    },
    orderBy: { startedAt: 'desc' },
  });
  if (!turn) return null;
  const where = { chain: turn.goalId, key: `turn.ended/${turn.number}` };
  const entry = await db.ledgerEntry.findFirst({ where });
  return entry && (await getObject(db, entry.content, Turn)).program;
}
