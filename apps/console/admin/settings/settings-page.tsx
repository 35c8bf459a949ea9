'use client';

import type { SettingsView } from '@countersign/workflows/protocol/settings';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../../client/api';
import { Notice } from '../../ui/notice';
import { Heading, Page, Section } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { DefinitionEditor } from '../definitions/definition-editor';

export function SettingsPage(): ReactNode {
  const api = useApi();
  const { data, error, refetch } = useQuery(api.settings.show.queryOptions());
  const me = useQuery(api.auth.me.queryOptions()).data;
  return (
    <Page title="Settings" className="space-y-5 pb-16">
      <div className="space-y-1">
        <Heading>Settings</Heading>
        <p className="text-muted text-sm">They hold in every project.</p>
      </div>
      {data && me ? (
        <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-2">
          <Section title="In force">
            <InForce settings={data} />
          </Section>
          <Section title="Change" aside="Only the fields that you name change">
            {me.adminOfEveryProject ? (
              <DefinitionEditor kind="settings" initial={{ kind: 'settings', ...data }} />
            ) : (
              <Notice tone="plain">Ask an admin of every project to change the settings.</Notice>
            )}
          </Section>
        </div>
      ) : (
        <Pending what="the settings" error={error} retry={refetch} />
      )}
    </Page>
  );
}

function InForce({ settings }: { settings: SettingsView }): ReactNode {
  const { publicUrl, repositories, hosts, selfApproval, override, timezone, oidc } = settings;
  const turns = Object.entries(settings.concurrency).map(([scope, most]) => `${scope}: ${most}`);
  const rows: [field: keyof SettingsView, meaning: string, value: string | undefined][] = [
    ['publicUrl', 'Where links lead', publicUrl ?? "The service's own address"],
    [
      'repositories',
      'What Goals may work on',
      repositories.join('\n') || "None, but for admins' Goals",
    ],
    ['hosts', 'What Goals may reach', hosts.join('\n') || "None, but for admins' Goals"],
    [
      'selfApproval',
      'Approving your own request where no rule matches',
      selfApproval ? 'Allowed' : 'Not allowed',
    ],
    ['override', 'An admin overriding a gate', override ? 'Allowed, with a reason' : 'Not allowed'],
    ['timezone', "When a budget's day and month begin", timezone],
    ['concurrency', 'The most turns at once', turns.join('\n') || 'No limit set'],
    ['solvedGoalUsd', 'What a solved Goal is worth to Fit', `$${settings.solvedGoalUsd}`],
    [
      'shareFit',
      "Whose agents' records count in every project",
      settings.shareFit.join('\n') || 'None',
    ],
    ['retention', "How long a closed Goal's files are kept", settings.retention ?? 'For ever'],
    ['oidc', 'Single sign-on', oidc === null ? 'Off' : oidc?.issuer],
  ];
  return (
    <dl className="panel divide-y text-sm">
      {rows
        .filter(([, , value]) => value !== undefined)
        .map(([field, meaning, value]) => (
          <div key={field} className="space-y-0.5 px-3 py-2">
            <dt className="flex justify-between gap-3 text-muted">
              {meaning} <code className="font-mono text-xs">{field}</code>
            </dt>
            <dd className="wrap-anywhere whitespace-pre-line font-medium">{value}</dd>
          </div>
        ))}
    </dl>
  );
}
