'use client';

import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import type { WiderBudget } from '@countersign/workflows/protocol/wider-budget';
import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useApi } from '../../client/api';
import { Button } from '../../ui/button';
import { Nothing } from '../../ui/nothing';
import { Heading, Page, Section } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { ChangeNotice } from '../definitions/change-notice';
import { DeleteDefinition } from '../definitions/delete-definition';
import { BudgetCard } from './budget-card';
import { BudgetForm } from './budget-form';
import { DailySpend } from './daily-spend';

const keyOf = ({ project, name }: WiderBudget): string => `${project}/${name}`;

type Work = { editing?: { budget?: WiderBudget }; outcome?: DefinitionChange[] };

export function BudgetsPage(): ReactNode {
  const { data: budgets, error, refetch } = useQuery(useApi().budget.list.queryOptions());
  const [{ editing, outcome }, setWork] = useState<Work>({});
  const budget = editing?.budget;
  const actions = (
    <>
      <Button onClick={() => setWork({})}>Close</Button>
      {budget && (
        <DeleteDefinition definition={budget} onDone={(change) => setWork({ outcome: [change] })} />
      )}
    </>
  );
  return (
    <Page title="Budgets" className="space-y-6 pb-16">
      <header className="flex items-start justify-between gap-3">
        <div className="space-y-1">
          <Heading>Budgets</Heading>
          <p className="text-muted text-sm">
            What many Goals may spend together in a day or a month.
          </p>
        </div>
        <Button className="shrink-0" onClick={() => setWork({ editing: {} })}>
          <Plus /> New budget
        </Button>
      </header>
      {outcome && <ChangeNotice changes={outcome} />}
      {editing && (
        <Section title={budget ? `Editing ${budget.name}` : 'A new budget'}>
          <BudgetForm
            key={budget && keyOf(budget)}
            budget={budget}
            others={budgets?.map(({ definition }) => definition) ?? []}
            actions={actions}
            onApplied={(changes) => setWork({ outcome: changes })}
          />
        </Section>
      )}
      <Section title="In force">
        {!budgets && <Pending what="the budgets" error={error} retry={refetch} />}
        {budgets?.length === 0 && (
          <Nothing>
            None that you can see, so only each Goal’s own budget binds. Press New budget to add
            one.
          </Nothing>
        )}
        <ul className="grid grid-cols-1 gap-4 empty:hidden lg:grid-cols-2">
          {budgets?.map((view) => (
            <BudgetCard
              key={keyOf(view.definition)}
              budget={view}
              onEdit={() => setWork({ editing: { budget: view.definition } })}
            />
          ))}
        </ul>
      </Section>
      <DailySpend />
    </Page>
  );
}
