import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '@countersign/activities/documents/read-text';
import { runCases } from '@countersign/activities/policy/run-cases';
import { expect } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { root } from './pages';

const goal = { kind: 'goal', title: 'An example' };
const pack = { kind: 'pack', name: 'example', mcp: { command: ['server'] } };
const source = { name: 'example', file: '/rows.csv', record: { object: 'row.id' } };
const watch = { kind: 'watch', name: 'example', sources: [source], levels: { urgent: 0.9 } };
const scored = { ...watch, score: { any: { weight: 1, value: '1.0' } } };

/** Where a fragment belongs, by the fields that it can begin with. */
const surroundings: [fields: string[], complete: (fragment) => object][] = [
  [['agent', 'capabilities', 'workspace'], (fields) => ({ ...goal, ...fields })],
  [['examples', 'macros', 'tools'], (fields) => ({ ...pack, ...fields })],
  [['act', 'explain', 'sources'], (fields) => ({ ...scored, ...fields })],
  [
    ['goal'],
    (fields) => ({ kind: 'playbook', name: 'example', goal: { title: 'One', ...fields.goal } }),
  ],
  [
    ['next'],
    (fields) => {
      const http = { url: 'https://example.com', ...fields };
      return { ...scored, sources: [{ ...source, file: undefined, http }] };
    },
  ],
];

export function checkYaml(text: string): void {
  const first = parseAllDocuments(text)[0].toJS();
  if (first.kind) checkDocuments(text);
  else if (first.oauth_config) checkSlackManifest(parse(text));
  else checkDocuments(JSON.stringify(complete(parse(text))));
}

function complete(fragment): object {
  if (fragment[0]?.gates) return { kind: 'policy', name: 'example', rules: fragment };
  if (fragment[0]?.record) return { ...scored, sources: fragment };
  const [field] = Object.keys(fragment);
  const found = surroundings.find(([fields]) => fields.includes(field));
  if (!found) throw new Error(`No check claims YAML that begins with "${field}"`);
  return found[1](fragment);
}

export function checkDocuments(text: string): void {
  for (const found of readText('example', text)) {
    if ('message' in found) throw new Error(`${found.field?.join('.')}: ${found.message}`);
    if (found.value.kind !== 'policy') continue;
    const failed = runCases({ policy: found.value, version: 1 }).find(({ passed }) => !passed);
    if (failed) throw new Error(`The case "${failed.name}" fails`);
  }
}

// From Slack's documentation of each method.
const slackScopes = {
  'chat.postEphemeral': 'chat:write',
  'chat.postMessage': 'chat:write',
  'chat.update': 'chat:write',
  'users.info': 'users:read',
  'users.lookupByEmail': 'users:read.email',
};

/** The manifest must ask for the scopes of the methods that the code calls, and no others. */
function checkSlackManifest(manifest): void {
  const folder = join(root, 'activities/channels/slack');
  const code = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  const methods = code.join().match(/(?<=slack\.)(chat|conversations|users)\.\w+(?=\()/g);
  const needed = new Set(methods.map((method) => slackScopes[method]));
  expect(new Set(manifest.oauth_config.scopes.bot), "the bot's scopes").toEqual(needed);
}
