import type { TokenView } from '@countersign/workflows/protocol/people';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { useRefresh } from '../client/use-refresh';
import { Button } from '../ui/button';
import { Command } from '../ui/command';
import { Confirm } from '../ui/confirm';
import { Failure, Form, Input, Select } from '../ui/labelled';
import { Section } from '../ui/page';
import { Pending } from '../ui/pending';
import { Ago, Time } from '../ui/time';
import { Untrusted } from '../ui/untrusted';

const DAY_MS = 86_400_000;

/** One's own tokens; or, given the emails that an admin may make one for, everyone's. */
export function TokenSection({ users }: { users?: string[] }): ReactNode {
  const query = useApi().token.list.queryOptions({ all: users !== undefined });
  const { data: tokens, error, refetch } = useQuery(query);
  return (
    <Section title="Tokens">
      <p className="text-muted text-sm">
        A token acts as its user, for the command line and the API. One that somebody else made
        cannot vote.
      </p>
      <div className="panel divide-y">
        {!tokens && <Pending what="the tokens" error={error} retry={refetch} />}
        {tokens?.map((token) => (
          <TokenRow key={token.id} token={token} />
        ))}
        <NewTokenForm users={users} />
      </div>
    </Section>
  );
}

function TokenRow({ token }: { token: TokenView }): ReactNode {
  const revoke = useMutation(useApi().token.revoke.mutationOptions(useRefresh()));
  return (
    <div className="flex items-center gap-3 px-4 py-2.5">
      <div className="min-w-0 grow">
        <p className="font-medium">
          <Untrusted>{token.name || token.id}</Untrusted>
        </p>
        <p className="text-muted text-sm">
          {token.user} · made <Ago at={token.createdAt} />
          {token.mintedBy && ` by ${token.mintedBy}, so it cannot vote`}
          {token.expiresAt && (
            <>
              {' · until '}
              <Time at={token.expiresAt} format="short" />
            </>
          )}
        </p>
      </div>
      <Confirm
        trigger={
          <Button size="small" className="shrink-0">
            Revoke
          </Button>
        }
        title="Revoke this token?"
        label="Revoke the token"
        variant="danger"
        act={() => revoke.mutateAsync({ id: token.id })}
      >
        Whatever uses it to act as {token.user} stops working at once.
      </Confirm>
    </div>
  );
}

function NewTokenForm({ users }: { users?: string[] }): ReactNode {
  const create = useMutation(useApi().token.create.mutationOptions(useRefresh()));
  function send(field: (name: string) => string, form: HTMLFormElement): void {
    const lifetimeMs = Number(field('days')) * DAY_MS || undefined;
    const wanted = { name: field('name'), user: field('user') || undefined, lifetimeMs };
    create.mutate(wanted, { onSuccess: () => form.reset() });
  }
  return (
    <Form className="space-y-3 p-4" onSend={send}>
      <div className="grid items-end gap-3 sm:grid-cols-4">
        <Input label="What it is for" name="name" maxLength={100} required />
        {users && (
          <Select label="Acts as" name="user">
            <option value="">You</option>
            {users.map((email) => (
              <option key={email}>{email}</option>
            ))}
          </Select>
        )}
        <Select label="Lasts" name="days" defaultValue="90">
          <option value="7">7 days</option>
          <option value="30">30 days</option>
          <option value="90">90 days</option>
          <option value="365">A year</option>
          <option value="0">Until revoked</option>
        </Select>
        <Button type="submit" className="h-9 justify-self-start" disabled={create.isPending}>
          Make a token
        </Button>
      </div>
      <Failure error={create.error} />
      {create.data && (
        <div role="status" className="space-y-1.5 text-sm">
          <p>Copy it now. It is not shown again.</p>
          <Command>{create.data.token}</Command>
        </div>
      )}
    </Form>
  );
}
