// A command agent that follows rules, not a model. It reaches the solid pack only through the
// kernel, and is one file with no dependencies, since the sandbox shows it nothing else.
import { json } from 'node:stream/consumers';

const { COUNTERSIGN_MCP_URL, COUNTERSIGN_TURN_TOKEN } = process.env;
const part = 'drilled-plate';
let requests = 0;

async function request(method, params) {
  const response = await fetch(COUNTERSIGN_MCP_URL, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${COUNTERSIGN_TURN_TOKEN}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: ++requests, method, params }),
  });
  const body = await response.text();
  const { result, error } = JSON.parse(/^data: (.+)$/m.exec(body)?.[1] ?? body);
  if (error) throw new Error(error.message);
  return result;
}

async function call(name, input) {
  const { content, isError } = await request('tools/call', { name, arguments: input });
  const result = JSON.parse(content[0].text);
  if (isError) throw new Error(result.diagnostics.map(({ message }) => message).join(' '));
  return result;
}

function quantitiesIn(wording, pattern) {
  const found =
    new RegExp(pattern.replaceAll('#', '([\\d.]+) ?([a-z]+3?)'), 'i').exec(wording) ?? [];
  return found
    .slice(1)
    .flatMap((value, at, all) => (at % 2 ? [] : [{ value: Number(value), unit: all[at + 1] }]));
}

/** One plan makes the plate, and a second changes its hole. The last ends with the check. */
function plansFor(wording) {
  const [width, depth, height, hole] = quantitiesIn(wording, '# x # x # plate with an? # hole');
  const [wider] = quantitiesIn(wording, 'change the hole to #');
  const [volume] = quantitiesIn(wording, 'volume must (?:then )?be #');
  if (!hole)
    throw new Error('I only make plates. Write: a 60 mm x 40 mm x 5 mm plate with a 10 mm hole.');
  const step = (tool, input) => ({ capability: `solid.${tool}`, input });
  const half = ({ value, unit }) => ({ value: value / 2, unit });
  const drilling = {
    diameter: { parameter: 'bore' },
    depth: height,
    x: half(width),
    y: half(depth),
  };
  const plans = [
    [
      step('set-parameter', { name: 'bore', length: hole }),
      { id: 'plate', ...step('box', { width, depth, height }) },
      step('drill', { name: part, solid: { $from: 'plate.solid' }, ...drilling }),
    ],
  ];
  if (wider) plans.push([step('set-parameter', { name: 'bore', length: wider })]);
  if (volume) plans.at(-1).push(step('check-volume', { solid: part, volume }));
  if (/\bSTL\b/i.test(wording)) plans.at(-1).push(step('export-stl', { solid: part }));
  return plans;
}

async function work({ goal, commits }) {
  const unfinished = commits.find(({ status }) => status !== 'done');
  if (unfinished) throw new Error(unfinished.reason ?? `A commit ended as ${unfinished.status}.`);
  for (const steps of plansFor(`${goal.title}\n${goal.brief}`).slice(commits.length)) {
    await call('describe', { ids: steps.map(({ capability }) => capability) });
    const { plan } = await call('propose', { steps });
    const { token } = await call('validate', { plan });
    const { status } = await call('commit', { plan, token });
    if (status !== 'done') return { summary: 'I committed a plan, and go on once it is done.' };
  }
  await call('describe', { ids: ['solid.measure'] });
  const { output, cite } = await call('read', {
    capability: 'solid.measure',
    input: { solid: part },
  });
  return { summary: `"${part}" is ${output.volume.value.toFixed(3)} mm3.`, citations: [cite] };
}

const { capsule } = await json(process.stdin);
const clientInfo = { name: 'plate-maker', version: '1' };
await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
await call('answer', await work(capsule).catch((error) => ({ cannotProceed: error.message })));
