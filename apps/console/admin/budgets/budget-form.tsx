import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import { WiderBudget } from '@countersign/workflows/protocol/wider-budget';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useApi } from '../../client/api';
import { useRefresh } from '../../client/use-refresh';
import { Button } from '../../ui/button';
import { Failure, Form, Input, Select } from '../../ui/labelled';
import { useScopeChoice } from '../use-scope-choice';

const limits = [
  { name: 'usd', label: 'Cost, in dollars', type: 'number', min: 0, step: 'any' },
  { name: 'tokens', label: 'Tokens', type: 'number', min: 0 },
  { name: 'time', label: 'Working time', placeholder: 'Such as 40h' },
  { name: 'turns', label: 'Turns', type: 'number', min: 0 },
  { name: 'calls', label: 'Capability calls', type: 'number', min: 0 },
] as const;

function limitsIn(field: (name: string) => string): object {
  const given = limits
    .map(({ name }) => ({ name, text: field(name).trim() }))
    .filter(({ text }) => text);
  return Object.fromEntries(
    given.map(({ name, text }) => [name, name === 'time' ? text : Number(text)]),
  );
}

interface Props {
  /** Left out for a new one. */
  budget?: WiderBudget;
  others: WiderBudget[];
  /** More buttons, beside the one that saves. */
  actions: ReactNode;
  onApplied(changes: DefinitionChange[]): void;
}

export function BudgetForm({ budget, others, actions, onApplied }: Props): ReactNode {
  const apply = useMutation(useApi().definition.apply.mutationOptions(useRefresh()));
  const { scope, project: scopeProject, fields } = useScopeChoice('It covers', budget);
  const [problems, setProblems] = useState<Record<string, string>>({});

  function send(field: (name: string) => string, form: HTMLFormElement): void {
    const wide = /^(?:organization|project:)/.test(scope);
    // A budget is known by its project and name, so an edit stays where it is kept.
    const project = budget?.project ?? (scope === 'organization' ? DEFAULT_PROJECT : scopeProject);
    const name = field('name').trim();
    const { data, error } = WiderBudget.safeParse({
      ...{ kind: 'budget', project, name, scope, period: field('period') },
      ...limitsIn(field),
    });
    const found = Object.fromEntries(
      error?.issues.map(({ path, message }) => [path[0], message]) ?? [],
    );
    if (!budget && others.some((other) => other.project === project && other.name === name)) {
      found.name = 'A budget has this name already. Edit that one, or choose another name';
    }
    if (!wide && project !== scopeProject) {
      found.scope = `This budget is kept in "${project}". Make a new one for another project`;
    }
    setProblems(found);
    const [first] = Object.keys(found);
    if (first) form.querySelector<HTMLElement>(`[name="${first}"]`)?.focus();
    else if (data) apply.mutate({ definitions: [data] }, { onSuccess: onApplied });
  }

  const checked = (name: string, input: ReactNode): ReactNode => (
    <div key={name} className="space-y-1">
      {input}
      {problems[name] && (
        <p role="alert" className="text-bad text-xs">
          {problems[name]}
        </p>
      )}
    </div>
  );

  return (
    <Form aria-label="Budget" className="panel space-y-4 p-4" onSend={send}>
      <div className="grid grid-cols-2 gap-3 md:grid-cols-5">
        {checked(
          'name',
          <Input
            label="Name"
            name="name"
            required
            autoComplete="off"
            autoFocus={!budget}
            readOnly={Boolean(budget)}
            defaultValue={budget?.name}
            aria-invalid={'name' in problems}
          />,
        )}
        <Select label="It renews" name="period" defaultValue={budget?.period ?? 'month'}>
          <option value="month">Each month</option>
          <option value="day">Each day</option>
        </Select>
        {fields}
      </div>
      {problems.scope && checked('scope', null)}
      <fieldset className="min-w-0">
        <legend className="mb-2 text-muted text-sm">
          Set one limit or more. What the period has spent already counts, and work that reaches a
          limit waits at a gate.
        </legend>
        <div className="grid grid-cols-2 gap-3 md:grid-cols-5">
          {limits.map((limit) =>
            checked(
              limit.name,
              <Input
                {...limit}
                autoFocus={Boolean(budget) && limit.name === 'usd'}
                defaultValue={budget?.[limit.name]}
                aria-invalid={limit.name in problems}
              />,
            ),
          )}
        </div>
      </fieldset>
      <Failure error={apply.error} />
      <div className="flex flex-wrap gap-2">
        <Button type="submit" variant="primary" disabled={apply.isPending}>
          Set the budget
        </Button>
        {actions}
      </div>
    </Form>
  );
}
