import { type ReactNode, useEffect, useId, useMemo, useState } from 'react';
import { flushSync } from 'react-dom';
import { Button } from '../ui/button';
import { DiffFile, linesOf, type ShownFile } from './diff-file';
import { FileTree } from './file-tree';
import { filesIn, treeOf } from './folders';
import type { Notes } from './notes';

const FILES_AT_A_TIME = 200;
const LINES_DRAWN_AT_FIRST = 300;
/** Drawing more than this at a stroke would freeze the page. */
const MOST_LINES_DRAWN = 15_000;
/** What a file's frame and unchanged lines cost, in lines. */
const FRAME_LINES = 10;

function filesWithin(files: ShownFile[], mostLines: number): number {
  let lines = 0;
  const last = files.findIndex((file) => {
    lines += linesOf(file) + FRAME_LINES;
    return lines >= mostLines;
  });
  return last < 0 ? files.length : last + 1;
}

/** The browser's own search finds only what is drawn. */
function useSearching(): boolean {
  const [searching, setSearching] = useState(false);
  useEffect(() => {
    const listener = ({ key, metaKey, ctrlKey }: KeyboardEvent): void => {
      if (key === 'f' && (metaKey || ctrlKey)) setSearching(true);
    };
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
  return searching;
}

interface Props {
  goalId: string;
  files: ShownFile[];
  notes: Notes;
  /** The paths of the files that are folded. */
  closed: ReadonlySet<string>;
  setClosed(paths: ReadonlySet<string>): void;
}

/** Changed files under their tree. */
export function FileList({ goalId, files: all, notes, closed, setClosed }: Props): ReactNode {
  const id = useId();
  const tree = useMemo(() => treeOf(all), [all]);
  const files = useMemo(() => filesIn(tree), [tree]);
  const [listed, setListed] = useState(FILES_AT_A_TIME);
  const eager = filesWithin(files, useSearching() ? MOST_LINES_DRAWN : LINES_DRAWN_AT_FIRST);
  const [target, setTarget] = useState<number | null>(null);

  function setOpen(path: string, open: boolean): void {
    const others = [...closed].filter((other) => other !== path);
    setClosed(new Set(open ? others : [...others, path]));
  }

  function jump(path: string): void {
    const index = files.findIndex((file) => file.path === path);
    flushSync(() => {
      setListed(Math.max(listed, index + 1));
      setTarget(index);
      setOpen(path, true);
    });
    const frame = document.getElementById(`${id}-${index}`);
    frame?.scrollIntoView();
    frame?.querySelector('button')?.focus({ preventScroll: true });
  }

  return (
    <div className="@container">
      <div className="flex flex-col gap-2 @4xl:flex-row @4xl:items-start @4xl:gap-3">
        {files.length > 1 && (
          <FileTree folder={tree} count={files.length} notes={notes} onJump={jump} />
        )}
        <div className="min-w-0 grow space-y-2">
          {files.slice(0, listed).map((file, index) => (
            <DiffFile
              key={file.path}
              id={`${id}-${index}`}
              goalId={goalId}
              file={file}
              notes={notes}
              open={!closed.has(file.path)}
              eager={index < eager || index === target}
              onToggle={() => setOpen(file.path, closed.has(file.path))}
            />
          ))}
          {files.length > listed && (
            <Button onClick={() => setListed(listed + FILES_AT_A_TIME)}>
              List more files ({(files.length - listed).toLocaleString('en-US')} left)
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}
