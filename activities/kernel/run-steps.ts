import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { kernelLimits } from '@countersign/workflows/protocol/kernel';
import type { ExpandedStep } from '@countersign/workflows/rules/expand-macros';
import { resolveReferences } from '@countersign/workflows/rules/references';
import { checkScope } from '@countersign/workflows/rules/step-check';
import { getBlob, putBlob } from '../ledger/blobs';
import { digestOf } from '../ledger/digest';
import { checkInput } from './check-input';
import { requireRecorded } from './guards';
import { KernelRefusal, refusal } from './refusal';
import { scrubJson } from './scrub-json';
import type { Session } from './session';

/** Runs a step that needs no gate, and answers what the agent is shown of its output. */
export async function runStep(
  session: Session,
  step: ExpandedStep,
  outputs: Record<string, JsonObject>,
  room: number = kernelLimits.pageCharacters,
): Promise<JsonObject> {
  const { dependencies, request, catalog, opened } = session;
  const { goal, sandbox, signal } = request;
  const capability = catalog.get(step.capability);
  if (!capability || capability.kind === 'writer') {
    throw new CountersignError('refused', `${step.capability} cannot be run in a turn.`);
  }
  const { descriptor } = capability;
  const input = resolveReferences(step.input, outputs);
  const wrong = [...checkInput(descriptor, input), ...checkScope(descriptor, input, opened.write)];
  if (wrong.length > 0) throw new KernelRefusal(wrong);
  request.onActivity(`${descriptor.id} ${JSON.stringify(input).slice(0, 160)}`);
  const output = scrubJson(
    dependencies.secrets,
    capability.kind === 'reader'
      ? await capability.read(input, { goal, artifact: null }, signal)
      : await capability.run(input, { goal, sandbox, signal }),
  );
  if (step.id) outputs[step.id] = output;
  if (!descriptor.readOnly) return { output };

  const whole = JSON.stringify(output);
  const text = whole.slice(0, kernelLimits.readCharacters).toWellFormed();
  const cite = await recordRead(session, descriptor.id, input, text);
  if (whole.length <= room) return { output, cite };
  const cut = whole.length - text.length;
  return { ...pageOf(text, cite, 0, room), ...(cut > 0 && { charactersCut: cut }) };
}

/** Later pages come from the record, so they cost no call and cannot differ from the first. */
export async function readOn(
  { dependencies, outputs }: Session,
  cursor: string,
): Promise<JsonObject> {
  const [, cite = '', offset = ''] = /^(.+)@(\d{1,9})$/.exec(cursor) ?? [];
  const digest = outputs.get(cite);
  if (!digest) {
    const mend = 'Copy it from the last page, or leave it out to read afresh.';
    throw refusal('INVALID_ARGUMENTS', 'cursor', 'No read of this turn gave this cursor.', mend);
  }
  const text = (await getBlob(dependencies.db, digest)).toString();
  return pageOf(text, cite, Number(offset), kernelLimits.pageCharacters);
}

async function recordRead(
  session: Session,
  capability: string,
  input: JsonObject,
  text: string,
): Promise<string> {
  const output = await putBlob(session.dependencies.db, text);
  const cite = `read:${digestOf({ capability, input, output }).slice(-12)}`;
  session.journal.note({ kind: 'read', cite, capability, input, output });
  session.journal.weigh(Buffer.byteLength(text));
  session.outputs.set(cite, output);
  await requireRecorded(session);
  return cite;
}

function pageOf(text: string, cite: string, offset: number, room: number): JsonObject {
  const splitsPair = (text.codePointAt(offset + room - 1) ?? 0) > 0xffff;
  const end = offset + room - (splitsPair ? 1 : 0);
  return {
    text: text.slice(offset, end),
    cite,
    totalCharacters: text.length,
    ...(end < text.length && { cursor: `${cite}@${end}` }),
  };
}
