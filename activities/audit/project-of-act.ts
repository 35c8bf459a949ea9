import { EVERY_PROJECT } from '@countersign/workflows/rules/rights';
import { z } from 'zod';

const Reach = z.object({ kind: z.unknown().optional(), scope: z.unknown().optional() });

const Act = Reach.extend({
  project: z.string(),
  /** A `change` gate holds the definitions that it asks about. */
  request: z
    .object({ changes: z.array(z.object({ before: Reach.nullable(), after: Reach.nullable() })) })
    .catch({ changes: [] }),
});

/** The project that an admin act belongs to; `null` if it reaches beyond one, or names none. */
export function projectOfAct(content: unknown): string | null {
  const act = Act.safeParse(content).data;
  if (!act || act.project === EVERY_PROJECT) return null;
  const reachesBeyond = ({ kind, scope }: z.infer<typeof Reach>): boolean =>
    kind === 'settings' ||
    scope === 'organization' ||
    (typeof scope === 'string' &&
      scope.startsWith('project:') &&
      scope !== `project:${act.project}`);
  const asked = act.request.changes.flatMap(({ before, after }) => [before ?? {}, after ?? {}]);
  return [act, ...asked].some(reachesBeyond) ? null : act.project;
}
