import type { ArtifactView, GateView } from '@countersign/workflows/protocol/views';
import { plural } from '@countersign/workflows/rules/wording';
import { memo, type ReactNode, useEffect, useMemo, useState } from 'react';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Section } from '../ui/page';
import { Pending } from '../ui/pending';
import { FileList } from './file-list';
import { LineCounts } from './line-counts';
import { markSeen } from './looks';
import { commentsIn, type Notes, noNotes } from './notes';
import { useLineComments } from './use-line-comments';
import { useSections } from './use-sections';

function useNotes(gate: GateView | undefined): Notes {
  const id = gate?.kind === 'adopt' ? gate.id : '';
  const { drafts, write } = useLineComments(id);
  useEffect(() => {
    if (id) markSeen(id);
  }, [id]);
  if (!gate || !id) return noNotes;
  const canVote = gate.status === 'open' && gate.cannotVote === null;
  return { ...noNotes, ...(canVote && { drafts, write }), sent: commentsIn(gate.votes) };
}

interface Props {
  title: string;
  goalId: string;
  artifact: ArtifactView;
  /** The gate that asks about it. Its votes' line comments are shown, and its voters can write more. */
  gate?: GateView;
}

/** Give it the Artifact's digest as its key, since it remembers which files are open. */
export const Diff = memo(function Diff({ title, goalId, artifact, gate }: Props): ReactNode {
  const { files, previews } = artifact;
  const { sections, ...state } = useSections(goalId, artifact);
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const notes = useNotes(gate);
  const shown = useMemo(
    () =>
      sections &&
      files.map((file) => ({
        ...file,
        section: sections.get(file.path),
        preview: previews?.find(({ path }) => path === file.path),
      })),
    [files, previews, sections],
  );
  const aside = (
    <>
      {plural(files.length, 'file')}
      <LineCounts files={files} />
      {files.length > 1 && (
        <Button
          size="small"
          onClick={() => setClosed(new Set(closed.size > 0 ? [] : files.map(({ path }) => path)))}
        >
          {closed.size > 0 ? 'Expand all' : 'Collapse all'}
        </Button>
      )}
    </>
  );
  return (
    <Section id="diff" title={title} aside={aside}>
      {artifact.diffCut && (
        <Notice tone="waiting">
          This diff is too long to show whole, and was cut. Every file is listed, and the change
          itself is whole.
        </Notice>
      )}
      {notes.write && (
        <p className="text-muted text-sm print:hidden">
          To comment on a line of source, press its number.
        </p>
      )}
      {shown ? (
        <FileList
          goalId={goalId}
          files={shown}
          notes={notes}
          closed={closed}
          setClosed={setClosed}
        />
      ) : (
        <Pending what="the diff" {...state} />
      )}
    </Section>
  );
});
