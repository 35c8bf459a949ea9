import { builtInPacks } from '@countersign/activities/packs/built-in';
import { descriptorsOf } from '@countersign/activities/packs/mcp/descriptors';
import type { Tool } from '@countersign/activities/packs/mcp/tools';
import {
  indexCatalog,
  type PastRequest,
  withRequests,
} from '@countersign/activities/search/catalog-index';
import { hitsFor } from '@countersign/activities/search/hits';
import type { Situation } from '@countersign/workflows/protocol/capability';
import { Pack } from '@countersign/workflows/protocol/pack';
import { fieldsOf } from '@countersign/workflows/rules/schema-fields';
import MiniSearch from 'minisearch';
import type { Query } from './data';

/** Answers the names of the tools that it finds. */
export type Method = (query: string) => string[];

export const HITS = 5;
const PACK = 'bench';

/** MiniSearch as it comes, over each tool's name in words, its description and its inputs' names. */
export function plainBm25(tools: Tool[]): Method {
  const index = new MiniSearch({ fields: ['text'] });
  index.addAll(
    tools.map(({ name, description, inputSchema }) => {
      const inputs = fieldsOf(inputSchema).map(({ path }) => path);
      const words = name.replace(/([a-z])([A-Z])/g, '$1 $2');
      return { id: name, text: [words, description, ...inputs].join(' ') };
    }),
  );
  return (query) =>
    index
      .search(query)
      .slice(0, HITS)
      .map(({ id }) => id);
}

/** The tools as one pack, beside the built-in ones, as in a project with no connections. */
export function ours(tools: Tool[]): (past: Query[]) => Method {
  const pack = Pack.parse({ kind: 'pack', name: PACK, mcp: { command: ['unused'] } });
  const builtIn = Object.values(builtInPacks).flatMap(({ descriptors }) => descriptors);
  const catalog = indexCatalog([...descriptorsOf(pack, tools), ...builtIn]);
  const situation: Situation = { granted: ['*'], met: ['repository', 'artifact'], suspended: [] };
  return (past) => {
    const requests = past.flatMap(({ query, gold }) =>
      gold.map((name): PastRequest => ({ capability: `${PACK}.${name}`, request: query })),
    );
    const index = withRequests(catalog, requests);
    return (query) =>
      hitsFor(index, situation, { query, limit: HITS }, null).map(({ id }) =>
        id.replace(`${PACK}.`, ''),
      );
  };
}
