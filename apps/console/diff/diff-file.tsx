import type { FileChange, Preview } from '@countersign/workflows/protocol/artifact';
import { formOf } from '@countersign/workflows/rules/file-form';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { FileView } from '../artifact/file-view';
import { Segments } from '../ui/segments';
import { Path } from '../ui/untrusted';
import { DiffLines, FIRST_ROWS } from './diff-lines';
import { LineCounts } from './line-counts';
import { commentsOn, type Notes } from './notes';
import { Remark } from './remark';
import { addsHiddenCharacters, parseSection, type Row } from './rows';
import { useNear } from './use-near';

const ROW_REM = 1.25;
const formLabels = { document: 'Rendered', table: 'Table', image: 'Image' };

/** A changed file, with all that there is to show of it. */
export interface ShownFile extends FileChange {
  /** Its part of the diff; `undefined` if the diff was cut before it. */
  section: string | undefined;
  preview: Preview | undefined;
  /** Said beside its name. */
  remark?: string;
}

export function linesOf(file: FileChange): number {
  return Math.min(file.additions + file.deletions, FIRST_ROWS);
}

function missingLines(file: FileChange, rows: Row[]): number {
  const shown = rows.filter(({ kind }) => kind === 'add' || kind === 'del').length;
  return file.additions + file.deletions - shown;
}

function Source({ file, rows, notes }: { file: ShownFile; rows: Row[]; notes: Notes }): ReactNode {
  if (file.binary) return <Remark>A binary file. Its content cannot be shown here.</Remark>;
  if (file.section === undefined)
    return <Remark>Not shown: the diff was cut before this file.</Remark>;
  if (linesOf(file) === 0) {
    return <Remark>{file.change === 'modified' ? 'No line changed.' : 'An empty file.'}</Remark>;
  }
  const missing = missingLines(file, rows);
  return (
    <>
      <DiffLines path={file.path} rows={rows} notes={notes} />
      {missing > 0 && (
        <Remark>
          The diff was cut here. Changed lines not shown: {missing.toLocaleString('en-US')}.
        </Remark>
      )}
    </>
  );
}

interface Props {
  id: string;
  goalId: string;
  file: ShownFile;
  notes: Notes;
  open: boolean;
  /** Whether to draw it now. Otherwise that waits until the reader comes near. */
  eager: boolean;
  onToggle(): void;
}

export function DiffFile({ id, goalId, file, notes, open, eager, onToggle }: Props): ReactNode {
  const { path, change, section, preview } = file;
  const [near, ref] = useNear();
  const [drawn, setDrawn] = useState(eager);
  if (!drawn && (eager || near)) setDrawn(true);
  const parsed = useMemo(() => (drawn && section ? parseSection(section) : null), [drawn, section]);
  const conceals = useMemo(() => addsHiddenCharacters(section ?? ''), [section]);
  const rows = parsed?.rows ?? [];
  const form = formOf(path);
  const isWhole = change !== 'modified' && rows.length > 0 && missingLines(file, rows) === 0;
  const viewable =
    form && !parsed?.mode?.includes('link') && (preview || (form !== 'image' && isWhole));
  // A change inside a document is easier to find in its lines, and comments stand only there.
  const [view, setView] = useState<'rendered' | 'source'>(() =>
    (form === 'document' && change !== 'added') || commentsOn(notes, path).length > 0
      ? 'source'
      : 'rendered',
  );
  const views = form && [
    { id: 'rendered', label: formLabels[form] } as const,
    { id: 'source', label: 'Source' } as const,
  ];
  const tags = [
    file.remark ?? (change !== 'modified' && change),
    file.binary && 'binary',
    parsed?.mode,
  ];
  return (
    <article ref={ref} id={id} aria-label={visibleLine(path)} className="panel overflow-clip">
      <div
        className={`sticky top-0 z-10 flex flex-wrap items-center justify-end bg-panel ${open ? 'border-b' : ''}`}
      >
        <button
          type="button"
          aria-expanded={open}
          onClick={onToggle}
          className="flex min-h-10 min-w-0 flex-1 basis-44 items-center gap-2 px-2.5 py-2 text-left text-sm -outline-offset-2 hover:bg-sunken"
        >
          <ChevronRight className={`size-3.5 shrink-0 text-muted ${open ? 'rotate-90' : ''}`} />
          <span className="min-w-0 grow font-medium">
            <Path>{path}</Path>{' '}
            <span className="ml-1 inline-block font-normal text-muted text-xs">
              {tags.filter(Boolean).join(', ')}
            </span>
            {conceals && (
              <span className="ml-2 inline-block font-normal text-waiting text-xs">
                adds invisible characters
              </span>
            )}
          </span>
          <LineCounts files={[file]} />
        </button>
        {open && viewable && views && !file.binary && (
          <div className="flex p-1">
            <Segments label="View" options={views} value={view} onChange={setView} />
          </div>
        )}
      </div>
      {open && !drawn && <div style={{ height: `${(linesOf(file) + 4) * ROW_REM}rem` }} />}
      {open &&
        drawn &&
        (viewable && view === 'rendered' ? (
          <FileView goalId={goalId} form={form} file={file} rows={rows} />
        ) : (
          <Source file={file} rows={rows} notes={notes} />
        ))}
    </article>
  );
}
