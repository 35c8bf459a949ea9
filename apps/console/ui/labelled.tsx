import { type ComponentProps, type FormEvent, type ReactNode, useId } from 'react';
import { explain } from '../client/api';
import { Notice } from './notice';

interface Label {
  label: string;
  hint?: string;
}

/** `id` is that of the control among the children. */
export function Labelled({
  id,
  label,
  children,
}: {
  id: string;
  label: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="min-w-0 space-y-1">
      <label htmlFor={id} className="block font-medium text-sm">
        {label}
      </label>
      {children}
    </div>
  );
}

export function Input({ label, hint, ...rest }: Label & ComponentProps<'input'>): ReactNode {
  const id = useId();
  return (
    <Labelled id={id} label={label}>
      <input id={id} aria-describedby={hint && `${id}-hint`} className="field h-9" {...rest} />
      {hint && (
        <p id={`${id}-hint`} className="text-muted text-xs">
          {hint}
        </p>
      )}
    </Labelled>
  );
}

export function Select({
  label,
  ...rest
}: { label: string } & ComponentProps<'select'>): ReactNode {
  const id = useId();
  return (
    <Labelled id={id} label={label}>
      <select id={id} className="field h-9" {...rest} />
    </Labelled>
  );
}

interface FormProps extends Omit<ComponentProps<'form'>, 'onSubmit'> {
  /** `field` gives what was entered under a name. */
  onSend(field: (name: string) => string, form: HTMLFormElement): void;
}

export function Form({ onSend, ...rest }: FormProps): ReactNode {
  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    onSend((name) => String(data.get(name) ?? ''), event.currentTarget);
  }
  // Sent before the script has loaded, a GET would put a password in the address.
  return <form method="post" onSubmit={submit} {...rest} />;
}

export function Failure({ error }: { error: unknown }): ReactNode {
  if (!error) return null;
  return (
    <Notice tone="bad" role="alert">
      {explain(error)}
    </Notice>
  );
}
