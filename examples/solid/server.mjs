// An MCP server for solid modelling: node server.mjs FOLDER
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { scratchCopyOf, storeIn } from './store.mjs';
import { tools } from './tools.mjs';

const KEY = 'countersign/idempotency-key';
const REHEARSAL = 'countersign/rehearsal';
const mostRehearsals = 20;

const real = storeIn(process.argv[2] ?? 'data');
const rehearsals = new Map();

function storeFor(rehearsal) {
  if (rehearsal === undefined) return real;
  if (!rehearsals.has(rehearsal)) rehearsals.set(rehearsal, scratchCopyOf(real));
  if (rehearsals.size > mostRehearsals) rehearsals.delete(rehearsals.keys().next().value);
  return rehearsals.get(rehearsal);
}

function run(tool, input, meta) {
  const store = storeFor(meta[REHEARSAL]);
  const model = store.latest();
  if (tool.read) return tool.read(model, input);
  const key = meta[KEY];
  if (key !== undefined && Object.hasOwn(model.answers, key)) return model.answers[key];

  const { next, output, text, undoes, ...files } = tool.change(model, input, store);
  const revision = model.revision + 1;
  const answer = { output: { ...output, revision }, text };
  const changes = undoes ? next.changes : [...model.changes, revision];
  // In the same file as the change, so that a crash leaves both or neither.
  const answers = { ...model.answers, ...(key !== undefined && { [key]: answer }) };
  store.add({ ...next, revision, changes, answers }, files);
  return answer;
}

serveStdio(() => {
  const capabilities = { experimental: { [REHEARSAL]: {} } };
  const server = new McpServer({ name: 'solid', version: '1.0.0' }, { capabilities });
  for (const [name, tool] of Object.entries(tools)) {
    const config = {
      description: tool.description,
      inputSchema: z.strictObject(tool.input),
      outputSchema: z.object({ ...tool.output, ...(tool.change && { revision: z.int().min(0) }) }),
    };
    server.registerTool(name, config, (input, context) => {
      const { output, text = JSON.stringify(output) } = run(
        tool,
        input,
        context.mcpReq._meta ?? {},
      );
      return { content: [{ type: 'text', text }], structuredContent: output };
    });
  }
  return server;
});
