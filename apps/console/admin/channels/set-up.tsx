import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useApi } from '../../client/api';
import { Section } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { ChangeNotice } from '../definitions/change-notice';
import { ChoiceList } from '../definitions/choice-list';
import { DefinitionEditor } from '../definitions/definition-editor';
import { DeleteDefinition } from '../definitions/delete-definition';

const email = {
  id: 'email',
  title: 'Add email',
  detail: 'To the people who can decide',
  text: `kind: connection
name: NAME
smtp:
  host: smtp.example.com
  port: 587
  user: countersign
  password: { env: SMTP_PASSWORD }
  from: Countersign <countersign@example.com>
---
kind: channel
name: NAME
email: { connection: NAME }
`,
};

const starters = [
  email,
  {
    id: 'slack',
    title: 'Add Slack',
    detail: 'Cards with Approve and Reject',
    text: `kind: connection
name: NAME
slack:
  botToken: { env: SLACK_BOT_TOKEN }
  appToken: { env: SLACK_APP_TOKEN }
---
kind: channel
name: NAME
slack:
  connection: NAME
  channel: "#approvals" # left out: direct messages
`,
  },
  {
    id: 'webhook',
    title: 'Add a webhook',
    detail: 'Signed as Standard Webhooks',
    text: `kind: channel
name: NAME
webhook:
  url: https://hooks.example.com/ops
  secret: { env: OPS_SECRET }
`,
  },
];

export function SetUp({ project }: { project: string }): ReactNode {
  const { data, error, refetch } = useQuery(useApi().definition.all.queryOptions({ project }));
  const [{ chosen, name }, setChoice] = useState({ chosen: '', name: email.id });
  const [deletion, setDeletion] = useState<DefinitionChange | null>(null);
  if (!data) return <Pending what="the definitions" error={error} retry={refetch} />;

  const choices = data
    .filter(({ kind }) => kind === 'channel' || kind === 'connection')
    .map((it) => ({
      id: `${it.kind}/${it.name}`,
      title: it.name,
      detail: it.kind,
      definition: it,
    }));
  const picked = chosen ? choices.find(({ id }) => id === chosen) : choices[0];
  const stored = picked?.definition;
  const starter = starters.find(({ id }) => id === chosen) ?? email;
  const current = picked?.id ?? starter.id;
  const place = project === DEFAULT_PROJECT ? '' : `project: ${project}\n`;

  function choose(id: string): void {
    // A starter must not take the name of something that works, and so replace it.
    const wanted = starters.some((one) => one.id === id) ? id : email.id;
    const isTaken = choices.some(({ title }) => title === wanted);
    setChoice({ chosen: id, name: isTaken ? `${wanted}-${choices.length + 1}` : wanted });
    setDeletion(null);
  }

  return (
    <Section title="Set up">
      <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[16rem_minmax(0,1fr)]">
        <div className="space-y-3">
          <ChoiceList
            label="Channels and connections"
            choices={choices}
            chosen={current}
            onChoose={choose}
          />
          <ChoiceList label="New channels" choices={starters} chosen={current} onChoose={choose} />
        </div>
        <div className="min-w-0 space-y-3">
          {deletion && <ChangeNotice changes={[deletion]} />}
          <DefinitionEditor
            key={current}
            kind={stored?.kind ?? 'channel'}
            initial={
              stored ??
              starter.text.replaceAll('NAME', name).replace(/^kind: .*\n/gm, (line) => line + place)
            }
            actions={stored && <DeleteDefinition definition={stored} onDone={setDeletion} />}
          />
        </div>
      </div>
    </Section>
  );
}
