import { type ReactNode, useId } from 'react';
import { Labelled } from './labelled';
import { Sentence } from './untrusted';

export interface Control {
  id: string;
  'aria-describedby': string;
  'aria-invalid': boolean;
}

/** For paths, commands and names, which a phone must not correct. */
export const verbatim = {
  spellCheck: false,
  autoCapitalize: 'off',
  autoCorrect: 'off',
  autoComplete: 'off',
} as const;

export const controlClasses = 'field min-h-9 aria-invalid:border-bad';

export function Remarks({
  id,
  hint,
  faults,
}: {
  id: string;
  hint?: string;
  faults: string[];
}): ReactNode {
  return (
    <div id={id} className="space-y-1 empty:hidden">
      {[...new Set(faults)].map((fault) => (
        <p key={fault} className="whitespace-pre-line text-bad text-sm">
          <Sentence>{fault}</Sentence>
        </p>
      ))}
      {hint && faults.length === 0 && (
        <p className="text-muted text-xs/5">
          <Sentence>{hint}</Sentence>
        </p>
      )}
    </div>
  );
}

interface FieldProps {
  label: string;
  hint?: string;
  faults: string[];
  children(control: Control): ReactNode;
}

/** A label, its control, and under it what is wrong or else a hint. */
export function Field({ label, hint, faults, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <Labelled id={id} label={label}>
      {children({ id, 'aria-describedby': `${id}-remarks`, 'aria-invalid': faults.length > 0 })}
      <Remarks id={`${id}-remarks`} hint={hint} faults={faults} />
    </Labelled>
  );
}

interface CardsProps<Id extends string> {
  legend: string;
  options: { id: Id; label: string; about: string }[];
  value: Id;
  onChange(id: Id): void;
}

/** Radio buttons, each with a line on what it means. */
export function ChoiceCards<Id extends string>({
  legend,
  options,
  value,
  onChange,
}: CardsProps<Id>): ReactNode {
  const name = useId();
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 font-medium text-sm">{legend}</legend>
      <div className="grid grid-cols-1 gap-2 sm:grid-cols-3">
        {options.map(({ id, label, about }) => (
          <label
            key={id}
            className="flex cursor-pointer gap-2 rounded-md border border-line-strong bg-panel px-2.5 py-2 text-sm hover:bg-sunken has-checked:border-accent has-checked:bg-accent-wash"
          >
            <input
              type="radio"
              name={name}
              checked={id === value}
              onChange={() => onChange(id)}
              className="mt-0.75 size-3.5 shrink-0 accent-accent-fill"
            />
            <span className="min-w-0">
              <span className="block font-medium">{label}</span>{' '}
              <span className="block text-muted text-xs/4.5">{about}</span>
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

/** Call once the faults are on the page. */
export function focusFirstFault(form: HTMLFormElement): void {
  const target =
    form.querySelector<HTMLElement>('[aria-invalid="true"]') ??
    form.querySelector<HTMLElement>('[data-faults]');
  target?.focus({ preventScroll: true });
  target?.scrollIntoView({ block: 'center' });
}
