import type { ReactNode } from 'react';

interface Props {
  label: string;
  options: readonly (string | { id: string; label: string })[];
  value: string;
  /** Words the empty choice, such as `Every project`. Any other choice is then highlighted. */
  every?: string;
  onChange(id: string): void;
}

/** A choice in a toolbar. A value that is not on offer is added, so that nothing narrows unseen. */
export function Picker({ label, options, value, every, onChange }: Props): ReactNode {
  const offered = options.map((it) => (typeof it === 'string' ? { id: it, label: it } : it));
  const stray = value !== '' && !offered.some(({ id }) => id === value);
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      className={`field field-sizing-content h-8 w-auto min-w-0 max-w-48 truncate py-0 sm:text-sm ${every && value ? 'border-accent' : ''}`}
    >
      {every && <option value="">{every}</option>}
      {offered.map((option) => (
        <option key={option.id} value={option.id}>
          {option.label}
        </option>
      ))}
      {stray && <option>{value}</option>}
    </select>
  );
}
