import type { ExportPiece } from '@countersign/workflows/protocol/audit';
import type { DecisionFilter, DecisionView } from '@countersign/workflows/protocol/decision-views';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Evidence } from '@countersign/workflows/protocol/evidence';
import { describeRule } from '@countersign/workflows/rules/gate-rules';
import { visibleText } from '@countersign/workflows/rules/visible-text';
import { stringify } from 'csv-stringify/sync';
import { csvOptions } from '../audit/export-text';
import type { Reader } from '../people/actor';
import { findDecisions, type Place } from './find-decisions';
import { viewDecisions } from './view-decisions';

const GATES_A_PIECE = 200;

type Cell = string | number | null | string[];

const columns: Record<string, (view: DecisionView) => Cell> = {
  at: ({ at }) => at,
  project: ({ project }) => project,
  title: ({ title }) => title,
  kind: ({ kind }) => kind,
  status: ({ status }) => status,
  by: ({ by }) => by,
  votes: ({ votes }) =>
    votes.map(({ by, verb, comment }) => `${by.email} ${verb}${comment && `: ${comment}`}`),
  rules: ({ rules }) => rules.map(describeRule),
  override: ({ override }) => override && `${override.by.email}: ${override.reason}`,
  reason: ({ reason }) => reason,
  requester: ({ requester }) => requester.email,
  consequence: ({ consequence }) => consequence,
  chosen: ({ chosen }) => chosen,
  checks: ({ checks }) =>
    checks?.map(({ name, before, after }) => `${name}: ${before} before, ${after} after`) ?? null,
  evidence: ({ evidence }) => evidence.map(describeEvidence),
  effects: ({ effects }) => effects.map(({ step, status }) => `${step.action}: ${status}`),
  receipt: ({ receipt }) => receipt,
  goal: ({ goal }) => goal,
  digest: ({ digest }) => digest,
  url: ({ url }) => url,
};

function describeEvidence({ level, name, passed, artifact }: Evidence): string {
  const verdict = passed ? ', passed' : ', failed';
  return `${level}: ${name}${passed === null ? '' : verdict}${artifact ? '' : ' (before the change)'}`;
}

/** A piece of a CSV file, the newest first. Only the first piece has the header. */
export async function exportDecisions(
  reader: Reader,
  { cursor, ...filter }: DecisionFilter & { cursor?: string },
  most = GATES_A_PIECE,
): Promise<ExportPiece> {
  const before = cursor === undefined ? undefined : placeOf(cursor);
  const { decisions, next } = await findDecisions(reader, filter, { most, before });
  const rows = (await viewDecisions(reader, decisions)).map((view) =>
    Object.values(columns).map((cellOf) => visibleText([cellOf(view)].flat().join('\n'))),
  );
  return {
    text: stringify(before ? rows : [Object.keys(columns), ...rows], csvOptions),
    next: next && `${next.closedAt.getTime()}/${next.id}`,
  };
}

function placeOf(cursor: string): Place {
  const [, ms, id] = /^(\d{1,14})\/([\w-]+)$/.exec(cursor) ?? [];
  if (id) return { id, closedAt: new Date(Number(ms)) };
  throw new CountersignError('invalid', 'Give as `cursor` the `next` of the piece before.');
}
