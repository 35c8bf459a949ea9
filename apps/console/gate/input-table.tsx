import type { Step } from '@countersign/workflows/protocol/effect';
import { type InputRow, inputRows } from '@countersign/workflows/rules/step-wording';
import { plural } from '@countersign/workflows/rules/wording';
import { CornerDownRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../ui/button';
import { Disclosure } from '../ui/disclosure';
import { Code, Path, Untrusted } from '../ui/untrusted';

const CHARACTERS_TO_A_LINE = 100;

/** Text to the letter. Past `mostLines`, a button says how much is left and shows it. */
export function LongText({
  mostLines,
  children,
}: {
  mostLines: number | null;
  children: string;
}): ReactNode {
  const [opened, setOpened] = useState(false);
  const shown =
    opened || mostLines === null
      ? children
      : children
          .split('\n', mostLines)
          .join('\n')
          .slice(0, mostLines * CHARACTERS_TO_A_LINE);
  const left = children.length - shown.length;
  return (
    <div className="space-y-1.5">
      <pre className="whitespace-pre-wrap rounded-md border bg-sunken px-3 py-2 text-xs/5">
        <Untrusted>{shown.toWellFormed()}</Untrusted>
      </pre>
      {left > 0 && (
        <Button size="small" onClick={() => setOpened(true)}>
          Show {plural(left, 'more character')}
        </Button>
      )}
    </div>
  );
}

interface ValueProps {
  row: InputRow;
  preview: string;
  whole: boolean;
}

function Value({ row: { form, value }, preview, whole }: ValueProps): ReactNode {
  if (form === 'reference') {
    return (
      <span className="inline-flex gap-1.5 rounded-md border border-accent/25 bg-accent-wash px-1.5 text-accent">
        <CornerDownRight className="mt-0.75 size-3.5 shrink-0" />
        <span>
          <Untrusted>{value}</Untrusted>
        </span>
      </span>
    );
  }
  if (form === 'json') return <Code>{value}</Code>;
  if (!value.includes('\n')) return <Untrusted>{value}</Untrusted>;
  const text = <LongText mostLines={whole ? null : 6}>{value}</LongText>;
  if (!preview.endsWith(value)) return text;
  const label = `The last ${plural(value.trimEnd().split('\n').length, 'line')} of the preview`;
  return <Disclosure label={label}>{text}</Disclosure>;
}

export function InputTable({
  step,
  earlier,
  whole,
}: {
  step: Step;
  earlier: Step[];
  whole: boolean;
}): ReactNode {
  const rows = inputRows(step.input, earlier);
  if (rows.length === 0) return <p className="text-muted">None.</p>;
  return (
    <dl className="divide-y">
      {rows.map((row) => (
        <div
          key={row.place}
          className="flex flex-wrap gap-x-3 gap-y-0.5 py-1.5 first:pt-0 last:pb-0"
        >
          <dt className="min-w-24 max-w-full text-muted sm:min-w-44">
            <Path>{row.place}</Path>
          </dt>
          <dd
            className={`min-w-0 flex-1 whitespace-pre-wrap ${row.value.includes('\n') ? 'basis-72' : 'basis-28'}`}
          >
            <Value row={row} preview={step.preview ?? ''} whole={whole} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
