'use client';

import type { WiderBudget } from '@countersign/workflows/protocol/wider-budget';
import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useApi } from '../../client/api';
import { Button } from '../../ui/button';
import { Heading, Page, Section } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { DefinitionEditor } from '../definitions/definition-editor';
import { BudgetCard } from './budget-card';
import { DailySpend } from './daily-spend';
import { PauseSwitch } from './pause-switch';
import { Queue } from './queue';

const template = `kind: budget
name: new-budget
scope: organization # or project:NAME, agent:NAME, playbook:NAME, watch:NAME
period: month # or day
usd: 500 # and any of tokens, time, turns, calls
`;

const keyOf = ({ project, name }: WiderBudget): string => `${project}/${name}`;

function reveal(element: HTMLElement | null): void {
  element?.querySelector('textarea')?.focus();
}

export function BudgetsPage(): ReactNode {
  const { data: budgets, error, refetch } = useQuery(useApi().budget.list.queryOptions());
  const [editing, setEditing] = useState<WiderBudget | 'new' | null>(null);
  return (
    <Page title="Budgets" className="space-y-7 pb-16">
      <header className="flex items-center justify-between gap-3">
        <Heading>Budgets</Heading>
        <Button onClick={() => setEditing('new')}>
          <Plus /> New budget
        </Button>
      </header>
      {editing && (
        <div key={editing === 'new' ? editing : keyOf(editing)} ref={reveal}>
          <Section title={editing === 'new' ? 'A new budget' : `Editing ${editing.name}`}>
            <DefinitionEditor
              kind="budget"
              initial={editing === 'new' ? template : editing}
              actions={<Button onClick={() => setEditing(null)}>Close</Button>}
            />
          </Section>
        </div>
      )}
      <Section title="In force">
        {!budgets && <Pending what="the budgets" error={error} retry={refetch} />}
        {budgets?.length === 0 && (
          <p className="panel p-4 text-muted text-sm">
            None that you can see. Add one to cap what many Goals spend together in a day or a
            month.
          </p>
        )}
        <ul className="grid grid-cols-1 gap-4 empty:hidden lg:grid-cols-2">
          {budgets?.map((budget) => (
            <BudgetCard
              key={keyOf(budget.definition)}
              budget={budget}
              onEdit={() => setEditing(budget.definition)}
            />
          ))}
        </ul>
      </Section>
      <DailySpend />
      <div className="grid grid-cols-1 gap-x-4 gap-y-7 lg:grid-cols-2">
        <Queue />
        <PauseSwitch />
      </div>
    </Page>
  );
}
