import type { Descriptor, JsonObject, Situation } from '@countersign/workflows/protocol/capability';
import { kernelLimits } from '@countersign/workflows/protocol/kernel';
import { SearchQuery } from '@countersign/workflows/protocol/search';
import { isGranted, unmetCondition } from '@countersign/workflows/rules/applicability';
import { findDescriptor } from '@countersign/workflows/rules/expand-macros';
import { writesOutside } from '@countersign/workflows/rules/plan-check';
import { unknownCapability } from '@countersign/workflows/rules/step-check';
import { z } from 'zod';
import { budgetLeft } from '../budgets/call-charges';
import { didYouMean } from '../documents/did-you-mean';
import { findCapabilities, learnedNow } from '../search/find';
import { noteHits } from './lessons';
import { KernelRefusal } from './refusal';
import type { Session } from './session';
import { defineTool } from './tool';

export const manifest = defineTool({
  name: 'manifest',
  description:
    'What you may use, and the budget left. While they are few, it describes the granted capabilities in full.',
  readOnly: true,
  arguments: z.strictObject({}),
  async run(session) {
    const { dependencies, request, catalog, opened, journal } = session;
    const situation = await situationNow(session);
    const granted = [...catalog.descriptors.values()].filter(({ id }) => isGranted(id, situation));
    const capabilities = granted.map((descriptor) => fullView(descriptor, situation));
    const fits = Buffer.byteLength(JSON.stringify(capabilities)) <= kernelLimits.inlineCatalogBytes;
    const about = {
      protocol: opened.protocol,
      catalog: opened.catalog,
      grant: { capabilities: request.granted, ...(opened.write && { write: opened.write }) },
      budgetLeft:
        request.blind?.budgetLeft ??
        (await budgetLeft(dependencies.db, request.goal.id, request.agent)),
    };
    if (!fits) return { ...about, next: `${granted.length} capabilities are granted. Use search.` };
    journal.note({ kind: 'described', ids: granted.map(({ id }) => id) });
    return { ...about, capabilities };
  },
});

export const search = defineTool({
  name: 'search',
  description:
    'Finds capabilities for a need, best first, and says whether each can run now. Describe one before you use it.',
  readOnly: true,
  arguments: SearchQuery,
  async run(session, asked) {
    const { dependencies, request, journal } = session;
    const { catalog, submission } = request.goal;
    const { project } = submission;
    const query = { ...asked, query: dependencies.secrets.scrub(asked.query) };
    const situation = await situationNow(session);
    const learned = await learnedNow(dependencies.db, project);
    const hits = await findCapabilities(dependencies, {
      project,
      catalog,
      learned,
      situation,
      query,
    });
    journal.note({ kind: 'searched', query, learned, suspended: situation.suspended, hits });
    noteHits(session.foundBy, { query, hits });
    request.onActivity(`Searched for: ${query.query.slice(0, 200)}`);
    return {
      hits,
      ...(hits.length === 0 && { next: 'Nothing fits. Try other words, or say so.' }),
    };
  },
});

const Id = z.string().max(200);

export const describe = defineTool({
  name: 'describe',
  description:
    'Gives the schemas and examples of capabilities. Each must be described in full before you read or plan with it.',
  readOnly: true,
  arguments: z
    .strictObject({
      ids: z.array(Id).max(kernelLimits.describedAtOnce).default([]),
      id: Id.optional().describe('In place of ids, for one'),
      detail: z.enum(['full', 'summary']).default('full').describe('Left out: full'),
    })
    .refine(({ ids, id }) => id || ids.length > 0, 'Give `ids`, or `id`'),
  async run(session, { ids, id, detail }) {
    const { catalog, journal, request } = session;
    const found = [...new Set(id ? [id, ...ids] : ids)].map((name) => {
      const descriptor = findDescriptor(catalog.descriptors, name);
      if (descriptor) return descriptor;
      const { mend, ...unknown } = unknownCapability(name, name === id ? 'id' : 'ids');
      const hint = didYouMean(name, [...catalog.descriptors.keys()]);
      throw new KernelRefusal([{ ...unknown, mend: hint + mend }]);
    });
    const situation = await situationNow(session);
    const described = found.map((descriptor) => descriptor.id);
    if (detail === 'full') journal.note({ kind: 'described', ids: described });
    request.onActivity(`Looked up ${described.join(', ')}`);
    const view = detail === 'full' ? fullView : summaryView;
    return { capabilities: found.map((descriptor) => view(descriptor, situation)) };
  },
});

async function situationNow({ opened, catalog }: Session): Promise<Situation> {
  return { ...opened.situation, suspended: await catalog.suspended() };
}

function summaryView(descriptor: Descriptor, situation: Situation): JsonObject {
  const { id, major, profile, readOnly, deprecated } = descriptor;
  const unmet = unmetCondition(descriptor, situation);
  return {
    id,
    major,
    summary: profile.summary,
    readOnly,
    applicable: unmet === null,
    ...(unmet && { unmet }),
    ...(deprecated && { deprecated }),
  };
}

function fullView(descriptor: Descriptor, situation: Situation): JsonObject {
  const { examples, preconditions, takesReferences, macro } = descriptor;
  const { destructive, external, reversible, retry } = descriptor;
  const bare = ({ $schema: _, ...schema }: JsonObject): JsonObject => schema;
  return {
    ...summaryView(descriptor, situation),
    input: bare(descriptor.input),
    output: bare(descriptor.output),
    ...(examples.length > 0 && { examples }),
    ...(preconditions.length > 0 && { preconditions }),
    ...(takesReferences && { takesReferences }),
    ...(macro && { macro }),
    ...(writesOutside(descriptor) && { gated: true, destructive, external, reversible, retry }),
  };
}
