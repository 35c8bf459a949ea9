import type { ReactNode } from 'react';
import { Button } from '../../ui/button';
import { fields, type TrailState } from './use-trail-state';

export function Filters({ trail: { values, go } }: { trail: TrailState }): ReactNode {
  const submit = (form: FormData): void =>
    go(Object.fromEntries(fields.map(({ name }) => [name, String(form.get(name)).trim()])));
  return (
    <form
      key={JSON.stringify(values)}
      aria-label="Filters"
      onSubmit={(event) => {
        event.preventDefault();
        submit(new FormData(event.currentTarget));
      }}
      className="grid grid-cols-2 items-end gap-3 md:grid-cols-3 lg:grid-cols-[repeat(5,1fr)_auto]"
    >
      {fields.map(({ name, label, type, placeholder }) => (
        <label key={name} className="min-w-0 space-y-1 text-muted text-sm max-md:first:col-span-2">
          <span className="block">{label}</span>
          <input
            name={name}
            type={type}
            placeholder={placeholder}
            maxLength={320}
            defaultValue={values[name]}
            className="field h-8 text-ink"
          />
        </label>
      ))}
      <div className="flex gap-2">
        <Button type="submit">Filter</Button>
        {Object.values(values).some(Boolean) && (
          <Button variant="quiet" onClick={() => go({})}>
            Clear
          </Button>
        )}
      </div>
    </form>
  );
}
