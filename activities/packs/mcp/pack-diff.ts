import { isDeepStrictEqual } from 'node:util';
import type { Descriptor } from '@countersign/workflows/protocol/capability';
import { quoted } from './results';
import { diffSchemas } from './schema-diff';

export interface Difference {
  text: string;
  /** A call that worked may now be refused, or mean something else. */
  breaks: boolean;
}

const flags = ['readOnly', 'destructive', 'external', 'reversible', 'retry', 'deprecated'] as const;

/** What breaks comes first, then what changed, then what is new. */
export function diffPacks(before: Descriptor[], after: Descriptor[]): Difference[] {
  const [old, now] = [byId(before), byId(after)];
  const removed = before.filter(({ id }) => !now.has(id));
  const changed = after.flatMap((descriptor) => {
    const was = old.get(descriptor.id);
    return (was ? diffDescriptors(was, descriptor) : []).map(({ text, breaks }) => ({
      text: `~ ${descriptor.id}: ${text}`,
      breaks,
    }));
  });
  const added = after.filter(({ id }) => !old.has(id));
  return [
    ...removed.map(({ id }) => ({ text: `- ${id}`, breaks: true })),
    ...changed.sort((a, b) => Number(b.breaks) - Number(a.breaks)),
    ...added.map((each) => ({ text: `+ ${each.id} (${sortOf(each)})`, breaks: false })),
  ];
}

function byId(descriptors: Descriptor[]): Map<string, Descriptor> {
  return new Map(descriptors.map((descriptor) => [descriptor.id, descriptor]));
}

function sortOf({ macro, readOnly, destructive }: Descriptor): string {
  if (macro) return 'macro';
  if (readOnly) return 'reads';
  return destructive ? 'writes, destructive' : 'writes';
}

function diffDescriptors(before: Descriptor, after: Descriptor): Difference[] {
  const found = [
    ...diffSchemas('input', before.input, after.input),
    ...diffSchemas('output', before.output, after.output),
  ];
  for (const flag of flags.filter((name) => before[name] !== after[name])) {
    const text = `${flag} was ${before[flag]}, and is ${after[flag]}`;
    found.push({ text, breaks: flag === 'readOnly' && before.readOnly });
  }
  if (!isDeepStrictEqual(before.macro, after.macro)) {
    found.push({ text: 'its steps have changed', breaks: false });
  }
  const [was, is] = [before.profile.summary, after.profile.summary];
  if (was !== is)
    found.push({ text: `its description now reads ${fromChange(was, is)}`, breaks: false });
  return found;
}

/** What was added at the end of a long description must not be what is cut. */
function fromChange(before: string, after: string): string {
  let same = 0;
  while (same < after.length && before[same] === after[same]) same++;
  return quoted(same > 80 ? `…${after.slice(same - 40).toWellFormed()}` : after, 300);
}
