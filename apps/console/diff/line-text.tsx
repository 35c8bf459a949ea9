import { plural } from '@countersign/workflows/rules/wording';
import { type ReactNode, useState } from 'react';
import { Untrusted } from '../ui/untrusted';
import type { Token } from './highlight';
import { type Row, withoutCarriageReturn } from './rows';

const LONGEST_LINE = 1000;

/** Text on one line, which opens with its start if it is long. */
export function LongLine({ text, longest }: { text: string; longest: number }): ReactNode {
  const [whole, setWhole] = useState(false);
  if (whole || text.length <= longest) return <Untrusted>{text}</Untrusted>;
  return (
    <>
      <Untrusted>{text.slice(0, longest).toWellFormed()}</Untrusted>{' '}
      <button type="button" className="link font-sans" onClick={() => setWhole(true)}>
        Show {plural(text.length - longest, 'more character')}
      </button>
    </>
  );
}

function Stretch({ tokens, from, to }: { tokens: Token[]; from: number; to: number }): ReactNode {
  let end = 0;
  return tokens.map(({ text, scope }) => {
    const start = end;
    end += text.length;
    const part = text.slice(Math.max(from - start, 0), Math.max(to - start, 0));
    if (part === '') return null;
    if (!scope) return <Untrusted key={start}>{part}</Untrusted>;
    return (
      <span key={start} data-scope={scope}>
        <Untrusted>{part}</Untrusted>
      </span>
    );
  });
}

interface Props {
  row: Row;
  tokens: Token[] | undefined;
  /** The class of the words that differ. */
  mark: string;
}

export function LineText({ row, tokens: coloured, mark }: Props): ReactNode {
  if (row.text.length > LONGEST_LINE) return <LongLine text={row.text} longest={LONGEST_LINE} />;
  const text = withoutCarriageReturn(row.text);
  const tokens = coloured ?? [{ text }];
  const [start, end] = row.differs ?? [text.length, text.length];
  return (
    <>
      <Stretch tokens={tokens} from={0} to={start} />
      {start < end && (
        <span className={`rounded-xs ${mark}`}>
          <Stretch tokens={tokens} from={start} to={end} />
        </span>
      )}
      {end < text.length && <Stretch tokens={tokens} from={end} to={text.length} />}
      {text !== row.text && (
        <span title="A carriage return" className="ml-1 select-none text-[0.625rem] text-muted">
          CR
        </span>
      )}
    </>
  );
}
