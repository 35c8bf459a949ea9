'use client';

import { OWNER_EMAIL } from '@countersign/workflows/protocol/people';
import { EVERY_PROJECT } from '@countersign/workflows/rules/rights';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { TokenSection } from '../../account/token-section';
import { useApi } from '../../client/api';
import { Heading, Page, Section } from '../../ui/page';
import { PendingPage } from '../../ui/pending';
import type { Reach } from './grant-fields';
import { InviteForm } from './invite-form';
import { PersonRow } from './person-row';
import { ProjectSection } from './project-section';

export function PeoplePage(): ReactNode {
  const api = useApi();
  const [search, setSearch] = useState('');
  const me = useQuery(api.auth.me.queryOptions());
  const users = useQuery(api.user.list.queryOptions());
  const projects = useQuery(api.project.list.queryOptions());
  if (!me.data || !users.data || !projects.data) {
    const failed = [me, users, projects].find((query) => query.error);
    return <PendingPage what="the people" error={failed?.error} retry={() => failed?.refetch()} />;
  }
  const { adminOfEveryProject: everywhere, person } = me.data;
  const names = projects.data.filter((project) => project.administered).map(({ name }) => name);
  const reach: Reach = {
    projects: everywhere ? [...names, EVERY_PROJECT] : names,
    everywhere,
    isOwner: person.email === OWNER_EMAIL,
  };
  const found = users.data.filter(({ name, email, groups, mapped }) =>
    [name, email, ...groups, ...mapped.groups]
      .join(' ')
      .toLowerCase()
      .includes(search.toLowerCase()),
  );
  const others = users.data.filter(
    (user) => user.manageable && user.status !== 'disabled' && user.id !== person.id,
  );
  const searchField = (
    <input
      type="search"
      aria-label="Search people and groups"
      placeholder="Name or group"
      className="field h-8 text-ink sm:w-60"
      onChange={(event) => setSearch(event.target.value)}
    />
  );
  return (
    <Page title="People" className="space-y-8 pb-16">
      <div className="space-y-4">
        <div className="space-y-1">
          <Heading>People</Heading>
          <p className="text-muted text-sm">
            Who may read, submit, vote and manage. To remove someone, disable them.
          </p>
        </div>
        <InviteForm reach={reach} />
      </div>
      <Section title="Members" aside={searchField}>
        <ul className="panel divide-y">
          {found.map((user) => (
            <PersonRow key={user.id} user={user} reach={reach} />
          ))}
          {found.length === 0 && <li className="p-4 text-muted">Nobody matches.</li>}
        </ul>
      </Section>
      <ProjectSection names={names} users={users.data} mayAdd={everywhere} />
      <TokenSection users={others.map((user) => user.email)} />
    </Page>
  );
}
