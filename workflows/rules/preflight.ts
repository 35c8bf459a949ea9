import type { Shortlist } from '../protocol/fit';
import type { Finding, Preflight } from '../protocol/preflight';

export const topicLabels: Record<Finding['topic'], string> = {
  goal: 'Goal',
  repository: 'Repository',
  agent: 'Agent',
  checks: 'Checks',
  capabilities: 'Capabilities',
  adoption: 'Adoption',
  budget: 'Budget',
  policy: 'Policy',
  worker: 'Worker',
};

/** A Goal is ready only if nothing was left unchecked. */
export function preflightOf(findings: Finding[], shortlist: Shortlist | null = null): Preflight {
  const has = (wanted: Finding['status']): boolean =>
    findings.some(({ status }) => status === wanted);
  if (has('refused')) return { verdict: 'refused', findings, shortlist };
  return { verdict: has('unknown') ? 'unknown' : 'ready', findings, shortlist };
}
