import { DEFAULT_PROJECT, Name } from '@countersign/workflows/protocol/primitives';
import { SearchQuery } from '@countersign/workflows/protocol/search';
import { Paging } from '@countersign/workflows/protocol/views';
import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { readGate } from '../follow/read-gate';
import { readTrial } from '../follow/read-trial';
import { briefOfGate, briefOfGateSummary, briefOfReceipt } from './briefs';
import { respond } from './respond';

const annotations = { readOnlyHint: true };
const project = Name.default(DEFAULT_PROJECT);

export function addReadingTools(server: McpServer): void {
  server.registerTool(
    'list_gates',
    {
      description: 'List the open gates: what waits for a person to decide.',
      inputSchema: Paging.extend({ all: z.boolean().optional().describe('Closed ones too') }),
      annotations,
    },
    (filter) =>
      respond(async (api) => ({
        gates: (await api.gate.list.query(filter)).map(briefOfGateSummary),
      })),
  );
  server.registerTool(
    'show_gate',
    {
      description: 'What a gate asks, with its evidence and diff. A person decides it at its url.',
      inputSchema: z.strictObject({
        id: z.string(),
        option: z
          .string()
          .optional()
          .describe("At a select gate: show the diff of this option's trial"),
      }),
      annotations,
    },
    ({ id, option }) =>
      respond(async (api) => {
        const { gate, diff } = await readGate(api, id);
        const trial = option === undefined ? null : await readTrial(api, gate, option);
        return briefOfGate(gate, trial?.diff ?? diff);
      }),
  );
  server.registerTool(
    'show_receipt',
    {
      description: "A closed Goal's signed Receipt: its outcome, decisions, effects and cost.",
      inputSchema: z.strictObject({
        goal: z.string(),
        number: z.int32().positive().optional().describe('For a follow-up Receipt'),
      }),
      annotations,
    },
    (input) => respond(async (api) => briefOfReceipt(await api.receipt.show.query(input))),
  );
  server.registerTool(
    'search_catalog',
    {
      description: "Find capabilities to list under a Goal's `capabilities`.",
      inputSchema: SearchQuery.omit({ applicableOnly: true }).extend({ project }),
      annotations,
    },
    (query) => respond(async (api) => ({ untrusted: await api.catalog.search.query(query) })),
  );
}
