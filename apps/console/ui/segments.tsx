import type { ReactNode } from 'react';

interface Props<Id extends string> {
  label: string;
  options: readonly { id: Id; label: string }[];
  value: Id;
  onChange(id: NoInfer<Id>): void;
}

/** A choice of one among a few views. */
export function Segments<Id extends string>({
  label,
  options,
  value,
  onChange,
}: Props<Id>): ReactNode {
  return (
    <fieldset
      aria-label={label}
      className="inline-flex min-w-0 max-w-full shrink-0 flex-wrap rounded-lg bg-sunken p-0.5 ring-1 ring-line ring-inset"
    >
      {options.map((option) => (
        <button
          key={option.id}
          type="button"
          aria-pressed={option.id === value}
          onClick={() => onChange(option.id)}
          className="h-7 rounded-md border border-transparent px-2.5 font-medium text-muted text-sm hover:text-ink aria-pressed:border-line-strong aria-pressed:bg-panel aria-pressed:text-ink"
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}
