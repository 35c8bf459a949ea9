import { limits } from '@countersign/workflows/protocol/limits';
import type { KeyboardEvent, ReactNode, Ref } from 'react';
import type { Voting } from './use-vote';

interface Props {
  ref: Ref<HTMLTextAreaElement>;
  label: string;
  hint: string;
  invalid: boolean;
  voting: Voting;
  className?: string;
  onSend(): void;
  onBack(): void;
}

export function CommentField({
  ref,
  label,
  hint,
  invalid,
  voting,
  className = '',
  onSend,
  onBack,
}: Props): ReactNode {
  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    // While an input method composes, Enter and Escape are its own.
    if (event.nativeEvent.isComposing || event.repeat) return;
    if (event.key === 'Enter' && (event.metaKey || event.ctrlKey)) onSend();
    if (event.key !== 'Escape') return;
    onBack();
    event.currentTarget.blur();
  }
  return (
    <label className={`block space-y-1 ${className}`}>
      <span className="block font-medium text-sm">{label}</span>
      <textarea
        ref={ref}
        rows={3}
        maxLength={limits.commentCharacters}
        placeholder={hint}
        readOnly={voting.sending}
        aria-invalid={invalid}
        value={voting.comment}
        onChange={(event) => voting.setComment(event.target.value)}
        onKeyDown={onKeyDown}
        className="field block"
      />
    </label>
  );
}
