// A command agent that calls the kernel with MCP's own client. STEPS is the source of a function
// from the results so far to the next call, as [tool, input], or to nothing.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

const { COUNTERSIGN_MCP_URL, COUNTERSIGN_TURN_TOKEN, STEPS } = process.env;
const { default: next } = await import(
  `data:text/javascript,export default ${encodeURIComponent(STEPS)}`
);

// An input that is text goes out as it is, since no client would write a repeated key.
const unwrap = (body) =>
  body?.replace(/\{"verbatim":("(?:[^"\\]|\\.)*")\}/, (_all, text) => JSON.parse(text));

const client = new Client({ name: 'mcp-agent', version: '1' });
await client.connect(
  new StreamableHTTPClientTransport(new URL(COUNTERSIGN_MCP_URL), {
    requestInit: { headers: { authorization: `Bearer ${COUNTERSIGN_TURN_TOKEN}` } },
    fetch: (url, init) => fetch(url, { ...init, body: unwrap(init.body) }),
  }),
);

const results = [];
for (let step = next(results); step; step = next(results)) {
  const [name, input] = step;
  const given = typeof input === 'string' ? { verbatim: input } : input;
  results.push((await client.callTool({ name, arguments: given })).structuredContent);
}
console.log(JSON.stringify({ summary: 'This is only printed.' }));
// As some real programs do, it outlives its work.
if (process.env.LINGER) setInterval(() => {}, 1000);
else await client.close();
