import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Policy } from '@countersign/workflows/protocol/policy';
import type { ChangedVerdict, PolicyReport } from '@countersign/workflows/protocol/policy-views';
import type { Verdict } from '@countersign/workflows/protocol/verdict';
import { projectsWith, whyNotAnyAdmin } from '@countersign/workflows/rules/rights';
import { rulesIn } from '@countersign/workflows/rules/verdict';
import { requireRightOver } from '../definitions/definition-rights';
import { refuseComplaints, refuseRepeats } from '../definitions/validate';
import { digestOf } from '../ledger/digest';
import type { Reader } from '../people/actor';
import { readSettings } from '../settings/read-settings';
import { judgeBy, nameIn } from './judge';
import { readPastRequests } from './past-requests';
import { governs, isSame, readPolicies, readRevisions, type Versioned } from './read-policies';
import { runCases } from './run-cases';

/** Runs the drafts' cases, and judges past requests again with them. With no draft, those in force. */
export async function testPolicies(
  reader: Reader,
  { policies: drafts, limit }: { policies: Policy[]; limit: number },
): Promise<PolicyReport> {
  const { db, actor } = reader;
  const refusal = whyNotAnyAdmin(actor);
  if (refusal) throw new CountersignError('forbidden', refusal);
  for (const draft of drafts) requireRightOver(actor, draft);
  refuseRepeats(drafts);
  for (const draft of drafts) refuseComplaints(draft);

  const inForce = await readPolicies(db);
  const numbered = await asIfApplied(reader, drafts, inForce);
  const kept = inForce.filter(({ policy }) => !drafts.some((draft) => isSame(draft, policy)));
  const mine = projectsWith(actor, 'administer');
  const tested =
    drafts.length > 0
      ? numbered
      : inForce.filter(({ policy }) => mine?.some((project) => governs(policy, project)) ?? true);
  // A draft that narrows a policy also changes things where that policy ceases to govern.
  const touched = [...numbered, ...inForce.filter((each) => !kept.includes(each))];
  const everywhere =
    drafts.length === 0 || touched.some(({ policy }) => policy.scope === 'organization');
  const projects = everywhere ? mine : drafts.map(({ project }) => project);
  const cases = tested.flatMap(runCases);
  return {
    passed: cases.every(({ passed }) => passed),
    policies: tested.map(({ policy }) => policy.name),
    cases,
    ...(await judgeAgain(reader, [...kept, ...numbered], drafts, { projects, limit })),
  };
}

async function asIfApplied(
  { db }: Reader,
  drafts: Policy[],
  inForce: Versioned[],
): Promise<Versioned[]> {
  const revisions = await readRevisions(db);
  return drafts.map(
    (policy) =>
      inForce.find((each) => digestOf(each.policy) === digestOf(policy)) ?? {
        policy,
        version: revisions.filter((revision) => isSame(revision, policy)).length + 1,
      },
  );
}

async function judgeAgain(
  { db, publicUrl }: Reader,
  policies: Versioned[],
  drafts: Policy[],
  range: { projects?: string[]; limit: number },
): Promise<Pick<PolicyReport, 'examined' | 'changed'>> {
  const { selfApproval } = await readSettings(db);
  const past = await readPastRequests(db, range);
  const changed = past.flatMap((request): ChangedVerdict[] => {
    const { id, path, project, title, at, facts, verdict: before } = request;
    const after = judgeBy(policies, { project, facts, selfApproval });
    if (demandsOf(before) === demandsOf(after)) return [];
    // Other policies may have changed since, and that is not the drafts' doing.
    const deciding = [before, after].flatMap(rulesIn).map(({ policy }) => policy);
    const involved = drafts.some((draft) => deciding.includes(nameIn(project, draft)));
    if (drafts.length > 0 && !involved) return [];
    const url = publicUrl.replace(/\/$/, '') + path;
    return [{ id, url, gate: facts.gate, project, title, at: at.toISOString(), before, after }];
  });
  return { examined: past.length, changed };
}

/** What a verdict comes to for people, whichever rule, of whichever version, gave it. */
function demandsOf(verdict: Verdict): string {
  if (verdict.effect !== 'ask') return verdict.effect;
  const demands = verdict.asks.map(({ policy, rule, ruleVersion, approvers, ...demand }) =>
    // The built-in rule follows the settings, which no draft changes.
    policy === null ? 'default' : digestOf({ ...demand, approvers: approvers.toSorted() }),
  );
  return demands.sort().join();
}
