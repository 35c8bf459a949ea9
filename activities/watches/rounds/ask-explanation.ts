import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Submission } from '@countersign/workflows/protocol/goal';
import type { Person } from '@countersign/workflows/protocol/primitives';
import { WatchDecision } from '@countersign/workflows/protocol/round';
import type { RoundDecisions, RoundState } from '@countersign/workflows/protocol/round-ledgers';
import type { Watch } from '@countersign/workflows/protocol/watch';
import { whyNot } from '@countersign/workflows/rules/rights';
import {
  accountOf,
  actedOn,
  isNewAct,
  MOST_EXPLAINED,
} from '@countersign/workflows/rules/watch/account';
import { refuseWhatCannotWork, storeGoal } from '../../goals/submit-goal';
import { findActor } from '../../people/actor';
import { hindranceTo } from '../../playbooks/hindrance';
import { readRevisions } from '../../policy/read-policies';
import type { Foundations } from '../../service/dependencies';
import { CHUNK_ITEMS, getChunks } from './chunks';
import { decisionsOf } from './decide-round';
import { type Round, saveRound } from './round-state';

type Asked = NonNullable<RoundState['explanation']>;

/** Stores the Goal that explains a Round, or why there is none. The closing commits either way. */
export async function askExplanation(
  tx: Transaction,
  log: Foundations['log'],
  round: Round,
): Promise<void> {
  const { explain } = round.watch;
  if (!explain) return;
  await tx.$executeRaw`SAVEPOINT explanation`;
  const explanation = await startGoal(tx, round, explain).catch(async (err): Promise<Asked> => {
    await tx.$executeRaw`ROLLBACK TO SAVEPOINT explanation`;
    if (err instanceof CountersignError) return { why: err.message };
    log.warn({ err, roundId: round.id }, 'could not ask for an explanation');
    return { why: "Its Goal could not be stored. The service's log says why." };
  });
  await saveRound(tx, round, 'closed', { explanation });
}

async function startGoal(
  tx: Transaction,
  round: Round,
  { agent, budget }: NonNullable<Watch['explain']>,
): Promise<Asked> {
  const { id, project, name, number, watch, dryRun } = round;
  if (dryRun) return { why: 'A dry run asks no agent.' };
  const decided = await decisionsOf(tx, round);
  const decisions = await firstNewActs(tx, decided);
  if (decisions.length === 0) return { why: 'The Round acted on nothing new.' };
  const hindrance = await hindranceTo(tx, { project, name: '' }, name);
  if (hindrance) return { why: hindrance };
  const submission = Submission.parse({
    kind: 'goal',
    project,
    title: `Explain Round ${number} of ${name}`,
    brief: accountOf(watch, decided.findings, decisions),
    domain: 'explanation',
    agent,
    repairs: 0,
    budget: { ...budget, time: budget.time ?? '10m' },
    deadline: '1d',
  });
  await refuseWhatCannotWork(tx, submission);
  const explains = { watch: name, round: id };
  const owner = await ownerOf(tx, round);
  return { goal: await storeGoal(tx, owner, submission, undefined, { explains }) };
}

/** The decisions that act come first, so the silent ones are never read. */
async function firstNewActs(
  tx: Transaction,
  { findings, decisions }: RoundDecisions,
): Promise<WatchDecision[]> {
  const found: WatchDecision[] = [];
  const acted = actedOn(findings);
  for (let offset = 0; offset < acted && found.length < MOST_EXPLAINED; offset += CHUNK_ITEMS) {
    const limit = Math.min(CHUNK_ITEMS, acted - offset);
    const page = await getChunks(tx, decisions, WatchDecision, { offset, limit });
    found.push(...page.filter(isNewAct));
  }
  return found;
}

/** Whoever last applied the Watch, with the rights that they have now. */
async function ownerOf(tx: Transaction, { project, name }: Round): Promise<Person> {
  const revisions = await readRevisions(tx, 'watch');
  const last = revisions.findLast((each) => each.project === project && each.name === name);
  const actor = last && (await findActor(tx, last.actor));
  if (actor && !whyNot(actor, 'operate', project)) return actor.person;
  const message = `Whoever applied the Watch may no longer submit Goals in the project "${project}". An admin takes it over by applying it with any change.`;
  throw new CountersignError('forbidden', message);
}
