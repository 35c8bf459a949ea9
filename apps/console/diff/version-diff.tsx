import type { ArtifactView } from '@countersign/workflows/protocol/views';
import { listed, plural } from '@countersign/workflows/rules/wording';
import { type ReactNode, useMemo, useState } from 'react';
import { Notice } from '../ui/notice';
import { Pending } from '../ui/pending';
import { Untrusted } from '../ui/untrusted';
import { FileList } from './file-list';
import { LineCommentList } from './line-comment-list';
import { noNotes, type SentComment } from './notes';
import { useSections } from './use-sections';
import { compareVersions, placeComments } from './versions';

interface Props {
  goalId: string;
  earlier: ArtifactView;
  later: ArtifactView;
  /** On the earlier one. */
  comments: SentComment[];
}

/** The diff from one version of a Goal's work to another. */
export default function VersionDiff({ goalId, earlier, later, comments }: Props): ReactNode {
  const before = useSections(goalId, earlier);
  const after = useSections(goalId, later);
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const compared = useMemo(
    () =>
      before.sections &&
      after.sections &&
      compareVersions(
        { ...earlier, sections: before.sections },
        { ...later, sections: after.sections },
      ),
    [earlier, later, before.sections, after.sections],
  );
  if (!compared) return <Pending what="the two versions" {...(before.sections ? after : before)} />;
  const { files, unknown } = compared;
  const { placed, apart } = placeComments(comments, files);
  const differing = new Set([...files.map(({ path }) => path), ...unknown]);
  const same = later.files.filter(({ path }) => !differing.has(path)).length;
  return (
    <>
      {differing.size === 0 && (
        <Notice tone="waiting">No file differs from the earlier version.</Notice>
      )}
      {unknown.length > 0 && (
        <Notice tone="waiting">
          A diff was cut, so these may differ too: <Untrusted>{listed(unknown, 10)}</Untrusted>.
        </Notice>
      )}
      {files.length > 0 && (
        <FileList
          goalId={goalId}
          files={files}
          notes={{ ...noNotes, sent: placed }}
          closed={closed}
          setClosed={setClosed}
        />
      )}
      {differing.size > 0 && same > 0 && (
        <p className="text-muted text-sm">The same as before: {plural(same, 'file')}.</p>
      )}
      {apart.length > 0 && (
        <div>
          <h3 className="font-medium text-sm">
            Comments on lines that this comparison does not show
          </h3>
          <LineCommentList comments={apart} />
        </div>
      )}
    </>
  );
}
