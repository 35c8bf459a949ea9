import type { InputType } from '@countersign/workflows/protocol/playbook';
import type { InputView } from '@countersign/workflows/protocol/playbook-views';
import { type ChangeEvent, type ReactNode, useId } from 'react';

const typeWords: Record<InputType, string> = {
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
};

interface Props {
  input: InputView;
  value: string;
  onChange(value: string): void;
}

/** A number is typed as text: the browser's own field drops what it cannot read, and says nothing. */
export function InputField({ input, value, onChange }: Props): ReactNode {
  const id = useId();
  const { name, type, description } = input;
  const options = input.options ?? (type === 'boolean' ? [true, false] : null);
  const control = {
    id,
    value,
    required: input.default === null,
    'aria-describedby': `${id}-hint`,
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement>) =>
      onChange(event.target.value),
  };
  const typed =
    type === 'string' ? (
      <textarea {...control} rows={1} className="field field-sizing-content block max-h-64" />
    ) : (
      <input {...control} autoComplete="off" className="field h-9" />
    );
  return (
    <div className={`min-w-0 space-y-1 ${type === 'string' && !options ? 'sm:col-span-2' : ''}`}>
      <label htmlFor={id} className="block font-medium text-sm">
        {name}
      </label>
      {options ? (
        <select {...control} className="field h-9">
          {input.default === null && <option value="">Choose…</option>}
          {options.map(String).map((option) => (
            <option key={option} value={option}>
              {option}
            </option>
          ))}
        </select>
      ) : (
        typed
      )}
      <p id={`${id}-hint`} className="text-muted text-xs">
        {input.default === null ? 'Required' : 'Optional'}, {typeWords[type]}. {description}
      </p>
    </div>
  );
}
