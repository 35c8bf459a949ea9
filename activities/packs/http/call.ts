import { Descriptor, type JsonObject } from '@countersign/workflows/protocol/capability';
import type { Step } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { Name, Text } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import type { PackDependencies, Writer } from '../capability';
import { parseInput } from '../describe';
import { Address, answerFields, HeaderValue } from './fields';
import { connectionFor } from './guard-of';
import { type Call, contentOf, sendCall } from './send-call';

const mostBodyBytes = 256 * 1024;

const credentials = /auth|cookie|token|secret|password|signature|key$/i;
// These would make the request another than the one that people read.
const disguises =
  /^(?:host|connection|content-length|transfer-encoding|upgrade|expect|forwarded|proxy-.*|x-(?:.*method.*|forwarded-.*|original-ur[il]|rewrite-url))$/i;

const Input = z.strictObject({
  method: z.enum(['POST', 'PUT', 'PATCH', 'DELETE']),
  url: Address,
  json: z.json().optional().describe('A body, sent as application/json'),
  text: Text.optional().describe('Or a body that is sent as it is'),
  headers: z
    .record(z.string().regex(/^[\w-]{1,100}$/), HeaderValue)
    .optional()
    .describe('Never credentials: those come from a connection'),
  connection: Name.optional().describe('Left out: the one whose address this lies below, if any'),
});

export const descriptor = Descriptor.parse({
  version: 1,
  id: 'http.call',
  major: 1,
  input: { ...z.toJSONSchema(Input, { io: 'input' }) },
  output: { ...z.toJSONSchema(z.object(answerFields)) },
  examples: [
    { method: 'POST', url: 'https://tracker.example.com/api/issues', json: { title: 'Disk full' } },
  ],
  preconditions: ['The Goal lists the address'],
  requires: ['hosts'],
  readOnly: false,
  // What a request does is the server's affair, so the worst is assumed.
  destructive: true,
  external: true,
  retry: 'never',
  profile: {
    summary: 'Sends one POST, PUT, PATCH or DELETE request to a listed endpoint',
    category: 'http',
    tags: ['api', 'rest', 'webhook', 'post', 'request'],
    examples: ['Call the deploy webhook', 'Create a record through our REST API'],
  },
});

export function createHttpCall(dependencies: PackDependencies): Writer {
  return {
    kind: 'writer',
    descriptor,
    preflight: async (input, goal) => void (await callOf(input, goal, dependencies)),
    async plan(input, undo, { goal }) {
      if (undo) throw new CountersignError('refused', 'A request cannot be taken back.');
      return describeCall(await callOf(input, goal, dependencies));
    },
    async act({ input }, subject) {
      const call = await callOf(input, subject.goal, dependencies);
      if (call.connection === input.connection) return sendCall(call, subject, dependencies);
      const message = `${call.url} would now get the credentials of "${call.connection}", which nobody approved. Nothing was sent.`;
      throw new CountersignError('conflict', message);
    },
  };
}

async function callOf(input: JsonObject, goal: Goal, needs: PackDependencies): Promise<Call> {
  const given = parseInput(descriptor, Input, input);
  checkContent(given);
  const url = new URL(given.url);
  url.hash = '';
  const connection = await connectionFor(needs, goal, url);
  if (given.connection && given.connection !== connection) {
    const message = `The Goal has no HTTP connection "${given.connection}" for ${url.href}. Correct \`connection\`, or leave it out.`;
    throw new CountersignError('refused', message);
  }
  return { ...given, url: url.href, ...(connection && { connection }) };
}

function checkContent(call: Call): void {
  const refuse = (problem: string): never => {
    throw new CountersignError('invalid', `http.call cannot ${problem}.`);
  };
  if (call.json !== undefined && call.text !== undefined) refuse('take both `json` and `text`');
  if (Buffer.byteLength(contentOf(call).body ?? '') > mostBodyBytes) {
    refuse(`send a body of more than ${mostBodyBytes / 1024} KiB`);
  }
  for (const name of Object.keys(call.headers ?? {})) {
    if (disguises.test(name) || /^idempotency-key$/i.test(name)) {
      refuse(`take the header ${name}. Leave it out`);
    }
    if (credentials.test(name)) {
      refuse(`take the header ${name}. Credentials come from an \`http\` connection of the Goal`);
    }
  }
}

function describeCall(call: Call): Step {
  const { method, url, connection } = call;
  const { headers, body } = contentOf(call);
  const signedIn = connection ? `, with the credentials of the connection "${connection}"` : '';
  const head = [`${method} ${url}`, ...[...headers].map(([name, value]) => `${name}: ${value}`)];
  return {
    capability: descriptor.id,
    major: descriptor.major,
    undo: false,
    reversible: false,
    input: call,
    action: 'send the request',
    consequence: `Sends one ${method} request to ${url}${signedIn}.`,
    target: url,
    preview: [...head, ...(body === undefined ? [] : ['', body])].join('\n'),
  };
}
