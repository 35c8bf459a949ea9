import type { ArtifactView } from '@countersign/workflows/protocol/views';
import { sectionsOf } from '@countersign/workflows/rules/diff-sections';
import { useMemo } from 'react';
import { useText } from '../client/use-text';

interface Sections {
  sections: Map<string, string> | undefined;
  error: unknown;
  retry(): void;
}

export function useSections(goalId: string, artifact: ArtifactView): Sections {
  const { text, ...state } = useText(goalId, artifact.diff);
  const sections = useMemo(() => (text === undefined ? undefined : sectionsOf(text)), [text]);
  return { sections, ...state };
}
