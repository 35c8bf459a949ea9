import { basename, dirname, join } from 'node:path';
import { payloadOf } from '@countersign/activities/channels/webhook/payload';
import { builtInPacks } from '@countersign/activities/packs/built-in';
import { homeAt } from '@countersign/activities/service/home';
import { localStatus } from '@countersign/cli/service/status';
import { ReviewAnswer } from '@countersign/workflows/protocol/answers';
import { Diagnostic } from '@countersign/workflows/protocol/kernel';
import { LineCommentDraft } from '@countersign/workflows/protocol/line-comment';
import { expect } from 'vitest';
import { freshDatabase } from '../harness/database';
import { type Page, root } from './pages';
import { checkToolCall, requireFit } from './requests';
import { checkWords } from './shell';
import { checkDocuments } from './yaml';

/** By a field that only that sort of value has, or its first item. */
const checks: Record<string, (value) => unknown> = {
  kind: (document) => checkDocuments(JSON.stringify(document)),
  steps: (plan) => checkToolCall('propose', plan),
  diagnostics: ({ diagnostics }) => Diagnostic.strict().array().parse(diagnostics),
  verdict: (answer) => ReviewAnswer.strict().parse(answer),
  side: (comments) => LineCommentDraft.strict().array().parse(comments),
  mcpServers: ({ mcpServers: { countersign } }) => {
    expect(countersign.command).toBe('countersign');
    checkWords([countersign.command, ...countersign.args]);
  },
  timestamp: checkWebhook,
  processes: async (status) => {
    const stopped = await localStatus(homeAt(join(root, 'no-such-home')));
    expect(Object.keys(status)).toEqual(Object.keys(stopped));
  },
};

export async function checkJson(text: string, page: Page): Promise<void> {
  const value = JSON.parse(text);
  if (dirname(page.path) === 'docs/reference/capabilities') {
    const descriptors = Object.values(builtInPacks).flatMap((pack) => pack.descriptors);
    requireFit(descriptors.find(({ id }) => id === basename(page.path, '.md')).input, value);
    return;
  }
  const field = Object.keys(checks).find((name) => name in (value[0] ?? value));
  if (!field) throw new Error('No check claims this JSON');
  await checks[field](value);
}

/** The example is the notice of `delivery test`, which needs no Goal. */
async function checkWebhook(example): Promise<void> {
  const { id, type, timestamp, data } = example;
  const row = {
    id,
    createdAt: new Date(timestamp),
    content: { version: 1, notice: { type, ...data } },
  };
  const { db, drop } = await freshDatabase();
  const payload = await payloadOf({ db, ownUrl: 'http://127.0.0.1' }, row).finally(drop);
  expect(example).toEqual(payload);
}
