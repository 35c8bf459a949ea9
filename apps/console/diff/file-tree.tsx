import type { FileChange } from '@countersign/workflows/protocol/artifact';
import { plural } from '@countersign/workflows/rules/wording';
import {
  ChevronRight,
  Folder as FolderIcon,
  MessageSquare,
  SquareDot,
  SquareMinus,
  SquarePlus,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Path } from '../ui/untrusted';
import type { Folder } from './folders';
import { LineCounts } from './line-counts';
import { commentsOn, type Notes } from './notes';

/** A longer list opens with its folders closed. */
const MOST_UNFOLDED = 200;

const marks = {
  added: { Icon: SquarePlus, colour: 'text-good' },
  modified: { Icon: SquareDot, colour: 'text-muted' },
  deleted: { Icon: SquareMinus, colour: 'text-bad' },
};

const entry =
  'flex min-h-9 w-full items-center gap-1.5 rounded-md px-1.5 py-0.5 text-left -outline-offset-2 hover:bg-sunken sm:min-h-7';

interface Props {
  folder: Folder<FileChange>;
  /** The path of the folder, with a slash at its end. */
  prefix: string;
  unfolded: boolean;
  notes: Notes;
  onJump(path: string): void;
}

function Branch(props: Props): ReactNode {
  const [open, setOpen] = useState(props.unfolded);
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className={`${entry} text-muted`}
      >
        <ChevronRight className={`size-3.5 shrink-0 ${open ? 'rotate-90' : ''}`} />
        <FolderIcon className="size-3.5 shrink-0" />
        <Path>{props.folder.name}</Path>
      </button>
      {open && (
        <div className="ml-3 border-l pl-1">
          <Entries {...props} />
        </div>
      )}
    </li>
  );
}

function Entries({ folder, prefix, ...shared }: Props): ReactNode {
  const [listed, setListed] = useState(MOST_UNFOLDED);
  const left =
    Math.max(folder.files.length - listed, 0) + Math.max(folder.folders.length - listed, 0);
  return (
    <ul>
      {folder.folders.slice(0, listed).map((inner) => (
        <Branch key={inner.name} folder={inner} prefix={`${prefix}${inner.name}/`} {...shared} />
      ))}
      {folder.files.slice(0, listed).map((file) => {
        const { Icon, colour } = marks[file.change];
        const comments = commentsOn(shared.notes, file.path).length;
        return (
          <li key={file.path}>
            <button type="button" onClick={() => shared.onJump(file.path)} className={entry}>
              <Icon role="img" aria-label={file.change} className={`size-3.5 shrink-0 ${colour}`} />
              <span className="min-w-0 grow">
                <Path>{file.path.slice(prefix.length)}</Path>
              </span>
              {comments > 0 && (
                <span className="flex shrink-0 items-center gap-0.5 text-accent text-xs">
                  <MessageSquare role="img" aria-label="notes" className="size-3" />
                  {comments}
                </span>
              )}
              <LineCounts files={[file]} />
            </button>
          </li>
        );
      })}
      {left > 0 && (
        <li>
          <button
            type="button"
            onClick={() => setListed(listed * 2)}
            className={`${entry} text-accent`}
          >
            List more ({left.toLocaleString('en-US')} left)
          </button>
        </li>
      )}
    </ul>
  );
}

/** Beside the files where there is room, and otherwise above them. It starts folded on a phone. */
export function FileTree({
  count,
  ...props
}: Omit<Props, 'prefix' | 'unfolded'> & { count: number }): ReactNode {
  const [open, setOpen] = useState(() => matchMedia('(min-width: 40rem)').matches);
  return (
    <div className="panel p-1 text-sm @4xl:sticky @4xl:top-2 @4xl:w-60 @4xl:shrink-0 print:hidden">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className={`${entry} font-medium`}
      >
        <ChevronRight className={`size-3.5 shrink-0 text-muted ${open ? 'rotate-90' : ''}`} />
        Jump to one of {plural(count, 'file')}
      </button>
      {open && (
        <div className="max-h-72 overflow-y-auto @4xl:max-h-[80dvh]">
          <Entries {...props} prefix="" unfolded={count <= MOST_UNFOLDED} />
        </div>
      )}
    </div>
  );
}
