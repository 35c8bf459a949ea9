// Writes the report, or reviews it. It follows rules, not a model, and reads through the kernel,
// so that each citation can be checked against what was really read.
import { readFile, writeFile } from 'node:fs/promises';
import { json } from 'node:stream/consumers';

const { COUNTERSIGN_MCP_URL, COUNTERSIGN_TURN_TOKEN, INPUT_DAYS } = process.env;
const dayMs = 86_400_000;

async function call(name, input) {
  const params = { name, arguments: input };
  const response = await fetch(COUNTERSIGN_MCP_URL, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${COUNTERSIGN_TURN_TOKEN}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
  });
  const body = await response.text();
  const { result } = JSON.parse(/^data: (.+)$/m.exec(body)?.[1] ?? body);
  if (result.isError) throw new Error(result.content[0].text);
  return JSON.parse(result.content[0].text);
}

async function readIncidents(brief) {
  const [url] = /https?:[^\s,]+/.exec(brief);
  await call('describe', { ids: ['http.get'] });
  const { output, cite } = await call('read', { capability: 'http.get', input: { url } });
  const sinceMs = Date.now() - Number(INPUT_DAYS) * dayMs;
  const incidents = JSON.parse(output.text).filter(({ began }) => Date.parse(began) >= sinceMs);
  return { incidents, cite };
}

function lineFor({ title, began, minutes, url }) {
  return `- ${began.slice(0, 10)}: [${title}](${url}), ${minutes} minutes`;
}

async function write({ incidents, cite }, title) {
  const lines = incidents.length > 0 ? incidents.map(lineFor) : ['There were none.'];
  await writeFile('report.md', `# ${title}\n\n${lines.join('\n')}\n`);
  const citations = incidents.map((incident) => `${cite} "${incident.title}"`);
  return { summary: `Reported ${incidents.length} incidents.`, citations };
}

async function review({ incidents }) {
  const written = (await readFile('report.md', 'utf8')).split('\n');
  const sourced = incidents.map(lineFor);
  const claims = written.filter((line) => line.startsWith('- '));
  const findings = [
    ...claims.filter((line) => !sourced.includes(line)).map((line) => `No source says: ${line}`),
    ...sourced.filter((line) => !claims.includes(line)).map((line) => `Left out: ${line}`),
  ];
  return { verdict: findings.length > 0 ? 'fail' : 'pass', findings };
}

const { phase, capsule } = await json(process.stdin);
const read = await readIncidents(capsule.goal.brief);
const answer = phase === 'review' ? await review(read) : await write(read, capsule.goal.title);
console.log(JSON.stringify(answer));
