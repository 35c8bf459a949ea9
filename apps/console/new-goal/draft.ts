import { JsonObject } from '@countersign/workflows/protocol/capability';
import { GoalFile, Submission } from '@countersign/workflows/protocol/goal';
import { z } from 'zod';
import { toYaml } from '../admin/definitions/to-yaml';
import { newKey } from '../client/new-key';
import { recall, remember } from '../client/storage';
import { tidied } from './document';

const Draft = z.object({
  document: JsonObject,
  /** The YAML as it was typed, comments and all, until the form changes something. */
  yaml: z.string().nullable(),
  /** What a file cannot say. */
  carried: Submission.pick({ attach: true, dirty: true, team: true }),
  key: z.string(),
});
export type Draft = z.infer<typeof Draft>;

export function yamlOf({ yaml, document }: Draft): string {
  return yaml ?? toYaml(tidied(document));
}

export function blankDraft(project: string): Draft {
  const document = { kind: 'goal', project, title: '', brief: '' };
  return { document, yaml: null, carried: { attach: [] }, key: newKey() };
}

/** An earlier Goal, without the fields that only say what goes without saying. */
export function draftOf({ attach, dirty, team, ...file }: Submission): Draft {
  const usual: Record<string, unknown> = GoalFile.parse({ kind: 'goal', title: '-' });
  const said = Object.entries(file).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(usual[name]),
  );
  const { document, ...blank } = blankDraft(file.project);
  const fields = JsonObject.parse(JSON.parse(JSON.stringify(Object.fromEntries(said))));
  return { ...blank, document: { ...document, ...fields }, carried: { attach, dirty, team } };
}

/** `slot` keeps the edit of an earlier Goal apart from a new one. */
export function recallDraft(slot: string): Draft | null {
  try {
    return Draft.safeParse(JSON.parse(recall(`goal-draft.${slot}`) ?? 'null')).data ?? null;
  } catch {
    return null;
  }
}

export function keepDraft(slot: string, draft: Draft | null): void {
  remember(`goal-draft.${slot}`, draft ? JSON.stringify(draft) : '');
}
