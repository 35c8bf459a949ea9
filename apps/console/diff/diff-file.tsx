import type { FileChange } from '@countersign/workflows/protocol/artifact';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Markdown } from '../ui/markdown';
import { Segments } from '../ui/segments';
import { Path } from '../ui/untrusted';
import { DiffLines } from './diff-lines';
import { LineCounts } from './line-counts';
import { addsHiddenCharacters, parseSection, type Row } from './rows';

const views = [
  { id: 'rendered', label: 'Rendered' },
  { id: 'source', label: 'Source' },
] as const;

function Remark({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-3 py-2.5 text-muted text-sm">{children}</p>;
}

function Document({ rows }: { rows: Row[] }): ReactNode {
  const [view, setView] = useState<(typeof views)[number]['id']>('rendered');
  const text = rows.flatMap((row) => (row.kind === 'add' ? [row.text] : [])).join('\n');
  return (
    <>
      <div className="border-b px-3 py-2">
        <Segments label="View" options={views} value={view} onChange={setView} />
      </div>
      {view === 'source' ? (
        <DiffLines rows={rows} />
      ) : (
        <div className="p-4 sm:px-6">
          <Markdown>{text}</Markdown>
        </div>
      )}
    </>
  );
}

interface BodyProps {
  file: FileChange;
  /** `undefined` if the diff was cut before it reached this file. */
  rows: Row[] | undefined;
  /** Whether the file stands alone, and is not a change to a repository. */
  standalone: boolean;
}

function Body({ file, rows, standalone }: BodyProps): ReactNode {
  if (file.binary) return <Remark>A binary file. Its content cannot be shown here.</Remark>;
  if (!rows) return <Remark>Not shown: the diff was cut before this file.</Remark>;
  const changed = file.additions + file.deletions;
  if (changed === 0) {
    return <Remark>{file.change === 'modified' ? 'No line changed.' : 'An empty file.'}</Remark>;
  }
  const missing = changed - rows.filter((row) => row.kind === 'add' || row.kind === 'del').length;
  const isDocument = standalone && file.change === 'added' && /\.(?:md|markdown)$/i.test(file.path);
  return (
    <>
      {isDocument ? <Document rows={rows} /> : <DiffLines rows={rows} />}
      {missing > 0 && (
        <Remark>
          The diff was cut here. Changed lines not shown: {missing.toLocaleString('en-US')}.
        </Remark>
      )}
    </>
  );
}

interface Props extends Omit<BodyProps, 'rows'> {
  section: string | undefined;
  open: boolean;
  onToggle(): void;
}

export function DiffFile({ file, section, standalone, open, onToggle }: Props): ReactNode {
  const parsed = useMemo(
    () => (section === undefined ? undefined : parseSection(section)),
    [section],
  );
  const conceals = useMemo(() => parsed?.rows.some(addsHiddenCharacters), [parsed]);
  const tags = [file.change !== 'modified' && file.change, file.binary && 'binary', parsed?.mode];
  return (
    <li className="panel overflow-clip">
      <button
        type="button"
        aria-expanded={open}
        onClick={onToggle}
        className="sticky top-0 z-10 flex w-full items-center gap-2 bg-panel px-2.5 py-2 text-left text-sm -outline-offset-2 hover:bg-sunken aria-expanded:border-b"
      >
        <ChevronRight className={`size-3.5 shrink-0 text-muted ${open ? 'rotate-90' : ''}`} />
        <span className="min-w-0 grow font-medium">
          <Path>{file.path}</Path>{' '}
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
      {open && <Body file={file} rows={parsed?.rows} standalone={standalone} />}
    </li>
  );
}
