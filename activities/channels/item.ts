import type { Transaction } from '@countersign/prisma/client';
import type { Carried } from '@countersign/workflows/protocol/notice';
import { formatCost, listed, plural } from '@countersign/workflows/rules/wording';
import { readSpend } from '../budgets/spend';
import { describeGate, type GateDescription } from '../gates/deciders';
import { gateUrl, receiptUrl } from '../service/links';
import { planFacts } from './plan-facts';
import { roundItem } from './round-item';

/** One notice in words. `title`, `lead` and the values of `facts` may be anybody's words. */
export interface Item {
  label: string;
  title: string;
  lead: string;
  facts: [name: string, value: string][];
  linkText: string;
  url: string;
  /** Only while its gate is open. */
  ballot?: { gate: string; digest: string; choices: GateDescription['choices'] };
}

const mostOptions = 8;

const serviceLabels = {
  'budget.warning': 'Budget warning',
  'budget.exhausted': 'Budget spent',
  'service.paused': 'Paused',
  'service.resumed': 'Resumed',
  'playbook.paused': 'Playbook paused',
  'watch.suggested': 'Suggestion',
};

const voted = {
  approve: 'approved',
  reject: 'rejected',
  revise: 'asked for changes',
  answer: 'answered',
};

/** It tells how things stand now, which may be later than the notice. */
export async function itemOf(db: Transaction, notice: Carried, base: string): Promise<Item> {
  if ('gateId' in notice) return gateItem(await describeGate(db, notice.gateId), notice.type, base);
  if (notice.type === 'goal.closed') return endingItem(db, notice, base);
  if ('roundId' in notice) return roundItem(notice, base);
  const plain = { lead: '', facts: [], linkText: 'Open Countersign' };
  if (notice.type === 'channel.test') {
    const title = `${notice.by} asked for this message. The channel works.`;
    return { ...plain, label: 'Test', title, url: `${base}/admin/channels` };
  }
  const label = serviceLabels[notice.type];
  return { ...plain, label, title: notice.text, url: base + notice.path };
}

function gateItem(gate: GateDescription, type: Carried['type'], base: string): Item {
  const { id, digest, checks, override, request } = gate;
  const plan = planFacts(request);
  // An option, or an input that does not fit here, has to be read on the gate's page.
  const choices = gate.options.length === 0 && plan.whole ? gate.choices : [];
  const isOpen = gate.status === 'open';
  const passed = checks.filter(({ after }) => after === 'passed');
  const others = checks.filter(({ after }) => after !== 'passed');
  const names = (some: typeof checks): string =>
    listed(
      some.map(({ name }) => name),
      5,
    );
  return {
    label: labelOf(gate, type),
    title: gate.title,
    lead: leadOf(gate),
    facts: [
      ...(isOpen ? gate.warnings : []).map((warning): [string, string] => ['Warning', warning]),
      ...(isOpen ? [...plan.facts, ...optionFacts(gate)] : []),
      ['Checks passed', names(passed)],
      ['Checks not passed', names(others)],
      ['Review', reviewAt(gate)],
      ['Cost', gate.cost],
      ['Asked by', `${gate.requester.name} (${gate.requester.email}), in ${gate.project}`],
      ['Votes', gate.votes.map(({ by, verb }) => `${by.name} ${voted[verb]}`).join(', ')],
      ['Chosen', chosenAt(gate)],
      ['Overridden by', override ? `${override.by.name}: ${override.reason}` : ''],
      ['Reason', gate.reason ?? ''],
      ['Expires', isOpen ? `${gate.expiresAt.slice(0, 16).replace('T', ' ')} UTC` : ''],
      ['Digest', digest.slice(0, 'sha256:'.length + 12)],
    ],
    linkText: isOpen
      ? `${gate.kind === 'select' ? 'Compare' : 'Review'} and decide`
      : 'See the gate',
    url: gateUrl(base, id),
    ballot: isOpen ? { gate: id, digest, choices } : undefined,
  };
}

function leadOf({ kind, status, headline }: GateDescription): string {
  if (kind === 'select' && status !== 'open') return '';
  return kind === 'question' ? `The agent asks: ${headline}` : headline;
}

function optionFacts({ kind, options }: GateDescription): Item['facts'] {
  if (kind !== 'select') return [];
  const facts = options
    .slice(0, mostOptions)
    .map(({ id, agent, label }): [string, string] => [`Option ${id}`, `${agent}: ${label}`]);
  const more = options.length - facts.length;
  return more > 0 ? [...facts, ["On the gate's page", plural(more, 'more option')]] : facts;
}

/** Any other verdict is among the warnings. */
function reviewAt({ request }: GateDescription): string {
  const review = request.kind === 'adopt' ? request.review : undefined;
  return review?.verdict === 'pass' ? `${review.reviewer} passed it` : '';
}

function chosenAt({ kind, options, choice }: GateDescription): string {
  const option = options.find(({ id }) => id === choice);
  if (!option) return '';
  return kind === 'select' ? `${option.id}, by ${option.agent}: ${option.label}` : option.label;
}

function labelOf({ status, stranded, kind }: GateDescription, type: Carried['type']): string {
  if (status === 'revised') return 'Changes asked for';
  if (status === 'approved' && kind === 'select') return 'Selected';
  if (status !== 'open') return capitalized(status);
  if (stranded) return 'Too few people can approve';
  if (type === 'gate.reminded') return 'Still waiting';
  if (type === 'gate.escalated') return 'Escalated';
  if (kind === 'select') return 'Selection needed';
  if (kind === 'unknown') return 'Outcome unknown';
  return kind === 'question' ? 'Answer needed' : 'Decision needed';
}

async function endingItem(
  db: Transaction,
  { goalId, run }: { goalId: string; run: number },
  base: string,
): Promise<Item> {
  const where = { goalId_run: { goalId, run } };
  const receipt = await db.receipt.findUniqueOrThrow({ where, include: { goal: true } });
  const { outcome, goal } = receipt;
  return {
    label: endingLabel(run, outcome),
    title: goal.title,
    lead: receipt.reason,
    facts: [['Cost', formatCost(await readSpend(db, goal))]],
    linkText: 'See the Receipt',
    url: receiptUrl(base, receipt),
  };
}

function endingLabel(run: number, outcome: string): string {
  if (outcome === 'merged' || outcome === 'closed') return `Pull request ${outcome}`;
  return run > 0 && outcome !== 'reverted' ? `Revert ${outcome}` : `Goal ${outcome}`;
}

function capitalized(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
