import { randomUUID } from 'node:crypto';
import type { TryStep } from '../capability';
import type { BoundTool } from './tool-capability';
import { entryOf, REHEARSAL_META } from './tools';

/** Tries one plan's steps, in their order. */
export function startRehearsal(bind: (id: string) => BoundTool | undefined): TryStep {
  const meta = { [REHEARSAL_META]: randomUUID() };
  // After a write that was not really made, a dry run would be of a state that will be gone.
  const behind = new Set<string>();
  return async (id, input) => {
    const tool = bind(id);
    if (!tool) return null;
    const { descriptor, pack, name } = tool;
    const definition = await pack.definition(descriptor);
    if (definition.rehearsal) {
      const { output, text } = await pack.call(name, input, { fresh: !descriptor.readOnly, meta });
      return { output, preview: text };
    }
    if (descriptor.readOnly || behind.has(definition.name)) return null;
    behind.add(definition.name);
    const argument = entryOf(definition.tools, name)?.dryRun;
    if (!argument) return null;
    const { text } = await pack.call(name, { ...input, [argument]: true }, { fresh: true });
    return { output: null, preview: text };
  };
}
