import type { ComponentProps, ReactNode } from 'react';
import { controlClasses, Field, verbatim } from '../ui/field';
import { listAt, textIn, valueAt } from './document';
import type { Editor } from './use-editor';

// Controls that are bound to one field of the Goal.

interface Bound {
  editor: Editor;
  field: string;
  label: string;
  hint?: string;
}

export function TextInput({
  editor,
  field,
  label,
  hint,
  ...rest
}: Bound & ComponentProps<'input'>): ReactNode {
  return (
    <Field label={label} hint={hint} faults={editor.faults(field)}>
      {(control) => (
        <input
          {...control}
          {...verbatim}
          className={controlClasses}
          value={textIn(valueAt(editor.document, field))}
          onChange={(event) => editor.type(field, event.target.value)}
          {...rest}
        />
      )}
    </Field>
  );
}

/** A list, with an item on each line. */
export function LinesInput({ editor, field, label, hint }: Bound): ReactNode {
  const items = listAt(editor.document, field).map(textIn);
  return (
    <Field label={label} hint={hint} faults={editor.faults(field)}>
      {(control) => (
        <textarea
          {...control}
          {...verbatim}
          rows={Math.min(Math.max(items.length, 2), 8)}
          className={`${controlClasses} block`}
          value={items.join('\n')}
          onChange={(event) => editor.type(field, event.target.value.split('\n'))}
        />
      )}
    </Field>
  );
}

interface SelectProps extends Bound {
  options: { id: string; label: string }[];
}

export function SelectInput({ editor, field, label, hint, options }: SelectProps): ReactNode {
  const value = textIn(valueAt(editor.document, field));
  const isKnown = value === '' || options.some(({ id }) => id === value);
  return (
    <Field label={label} hint={hint} faults={editor.faults(field)}>
      {(control) => (
        <select
          {...control}
          className={controlClasses}
          value={value}
          onChange={(event) => editor.choose({ [field]: event.target.value })}
        >
          {!isKnown && <option>{value}</option>}
          {options.map((option) => (
            <option key={option.id} value={option.id}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}
