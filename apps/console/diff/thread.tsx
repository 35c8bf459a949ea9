import { limits } from '@countersign/workflows/protocol/limits';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { Button } from '../ui/button';
import { Paragraph, Untrusted } from '../ui/untrusted';
import type { SentComment } from './notes';

interface EditorProps {
  /** Such as `line 12`. */
  line: string;
  draft: string | undefined;
  onWrite(text: string): void;
  onClose(): void;
}

function focus(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

/** Every keystroke is kept, so there is nothing to save and closing it loses nothing. */
function Editor({ line, draft = '', onWrite, onClose }: EditorProps): ReactNode {
  const [text, setText] = useState(draft);

  function onKeyDown(event: KeyboardEvent): void {
    const finishes = event.key === 'Enter' && (event.metaKey || event.ctrlKey);
    // Escape also dismisses an input method's candidates.
    if (event.nativeEvent.isComposing || !(finishes || event.key === 'Escape')) return;
    event.preventDefault();
    event.stopPropagation();
    onClose();
  }

  return (
    <div className="space-y-2">
      <textarea
        ref={focus}
        rows={3}
        aria-label={`Your note on ${line}`}
        placeholder="What should change here?"
        maxLength={limits.lineCommentCharacters}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          onWrite(target.value);
        }}
        onKeyDown={onKeyDown}
        className="field block scroll-mb-56"
      />
      <div className="flex items-center justify-between gap-3">
        <p className="text-muted text-xs">Kept as a draft, and sent with your vote.</p>
        <Button onClick={onClose}>{text.trim() === '' ? 'Close' : 'Done'}</Button>
      </div>
    </div>
  );
}

interface Props extends EditorProps {
  sent: SentComment[];
  editing: boolean;
  /** The vote carries as many comments as it can. */
  full: boolean;
  onEdit(): void;
}

/** What stands under a line: the comments that were sent, and the viewer's draft. */
export function Thread({ sent, editing, full, onEdit, ...editor }: Props): ReactNode {
  const { line, draft, onWrite, onClose } = editor;
  const refused = editing && full && draft === undefined;
  return (
    <div className="space-y-2 border-y bg-sunken p-2 font-sans text-sm sm:pl-24">
      {sent.map(({ by, text }) => (
        <div key={`${by} ${text}`} className="panel px-3 py-2">
          <p className="font-medium">
            <Untrusted>{by}</Untrusted>
          </p>
          <Paragraph>{text}</Paragraph>
        </div>
      ))}
      {refused && (
        <p role="alert" className="flex items-center justify-between gap-3">
          A vote carries at most {limits.lineComments} line comments. Delete one, or say the rest in
          the vote’s own comment.
          <Button onClick={onClose}>Close</Button>
        </p>
      )}
      {editing && !refused && <Editor {...editor} />}
      {!editing && draft !== undefined && (
        <div className="panel px-3 pt-1 pb-2">
          <div className="flex items-center gap-1">
            <p className="grow font-medium">
              You <span className="ml-1 font-normal text-waiting text-xs">Draft</span>
            </p>
            <Button
              variant="quiet"
              size="small"
              aria-label={`Edit your note on ${line}`}
              onClick={onEdit}
            >
              Edit
            </Button>
            <Button
              variant="quiet"
              size="small"
              aria-label={`Delete your note on ${line}`}
              onClick={() => {
                onWrite('');
                onClose();
              }}
            >
              Delete
            </Button>
          </div>
          <Paragraph>{draft}</Paragraph>
        </div>
      )}
    </div>
  );
}
