import type { FileChange } from '@countersign/workflows/protocol/artifact';
import type { ArtifactView } from '@countersign/workflows/protocol/views';
import { plural } from '@countersign/workflows/rules/wording';
import { memo, type ReactNode, useState } from 'react';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Section } from '../ui/page';
import { Pending } from '../ui/pending';
import { DiffFile } from './diff-file';
import { FIRST_ROWS } from './diff-lines';
import { LineCounts } from './line-counts';
import { useSections } from './use-sections';

const FILES_AT_A_TIME = 200;
const LINES_OPEN_AT_FIRST = 2000;
/** Opening more than this at a stroke would freeze the page. */
const MOST_LINES_EXPANDED = 15_000;

function linesOf(file: FileChange): number {
  return Math.min(file.additions + file.deletions, FIRST_ROWS);
}

function openAtFirst(files: FileChange[]): Set<string> {
  const open = new Set<string>();
  let lines = 0;
  for (const file of files) {
    if (lines >= LINES_OPEN_AT_FIRST) break;
    lines += linesOf(file);
    open.add(file.path);
  }
  return open;
}

interface Props {
  title: string;
  goalId: string;
  artifact: ArtifactView;
}

/** Give it the Artifact's digest as its key, since it remembers which files are open. */
export const Diff = memo(function Diff({ title, goalId, artifact }: Props): ReactNode {
  const { files } = artifact;
  const { sections, ...state } = useSections(goalId, artifact);
  const [open, setOpen] = useState(() => openAtFirst(files));
  const [listed, setListed] = useState(FILES_AT_A_TIME);
  const expandable =
    open.size < files.length &&
    files.reduce((sum, file) => sum + linesOf(file), 0) <= MOST_LINES_EXPANDED;

  function toggle(path: string): void {
    const next = new Set(open);
    if (!next.delete(path)) next.add(path);
    setOpen(next);
  }

  const aside = (
    <>
      {plural(files.length, 'file')}
      <LineCounts files={files} />
      {files.length > 1 && (expandable || open.size > 0) && (
        <Button
          size="small"
          onClick={() => setOpen(new Set(expandable ? files.map((file) => file.path) : []))}
        >
          {expandable ? 'Expand all' : 'Collapse all'}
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
      {sections ? (
        <ul className="space-y-2">
          {files.slice(0, listed).map((file) => (
            <DiffFile
              key={file.path}
              file={file}
              section={sections.get(file.path)}
              standalone={artifact.type === 'file'}
              open={open.has(file.path)}
              onToggle={() => toggle(file.path)}
            />
          ))}
        </ul>
      ) : (
        <Pending what="the diff" {...state} />
      )}
      {files.length > listed && (
        <Button onClick={() => setListed(listed + FILES_AT_A_TIME)}>
          List more files ({(files.length - listed).toLocaleString('en-US')} left)
        </Button>
      )}
    </Section>
  );
});
