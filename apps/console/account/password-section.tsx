import { shortestPassword } from '@countersign/workflows/protocol/people';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { useRefresh } from '../client/use-refresh';
import { Button } from '../ui/button';
import { Failure, Form, Input } from '../ui/labelled';
import { Notice } from '../ui/notice';
import { Section } from '../ui/page';
import { Pending } from '../ui/pending';

export function PasswordSection({ email }: { email: string }): ReactNode {
  const api = useApi();
  const { data: state, error, refetch } = useQuery(api.auth.password.queryOptions());
  const save = useMutation(
    api.auth.setPassword.mutationOptions({ ...useRefresh(), onError: () => refetch() }),
  );
  if (!state) return <Pending what="your password" error={error} retry={refetch} />;
  return (
    <Section title="Password">
      <Form
        className="panel max-w-md space-y-3 p-4"
        onSend={(field, form) =>
          save.mutate(
            { password: field('password'), current: field('current') },
            { onSuccess: () => form.reset() },
          )
        }
      >
        {!state.isSet && (
          <Notice tone="waiting">
            You have no password. Unless you use single sign-on or a token, you need one to sign in
            again.
          </Notice>
        )}
        {/* Tells a password manager whose password this is. */}
        <input hidden readOnly autoComplete="username" value={email} />
        {state.needsCurrent && (
          <Input
            label="Current password"
            name="current"
            type="password"
            autoComplete="current-password"
            required
          />
        )}
        <Input
          label="New password"
          hint={`${shortestPassword} characters or more. Saving it signs you out of other browsers.`}
          name="password"
          type="password"
          autoComplete="new-password"
          minLength={shortestPassword}
          required
        />
        <Failure error={save.error} />
        {save.isSuccess && (
          <Notice tone="good" role="status">
            Your password is saved.
          </Notice>
        )}
        <Button type="submit" variant="primary" disabled={save.isPending}>
          {state.isSet ? 'Change password' : 'Set password'}
        </Button>
      </Form>
    </Section>
  );
}
