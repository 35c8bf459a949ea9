import type { Person } from '@countersign/workflows/protocol/primitives';
import { useMutation } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { explain, useApi } from '../client/api';
import { forgetAll } from '../client/storage';
import { Menu } from '../ui/menu';

export function AccountMenu({
  person,
  className,
}: {
  person: Person;
  className: string;
}): ReactNode {
  const router = useRouter();
  const signOut = useMutation(
    useApi().auth.signOut.mutationOptions({
      onSuccess: () => {
        forgetAll();
        location.assign('/sign-in');
      },
    }),
  );
  return (
    <Menu
      trigger={
        <button type="button" className={className} aria-label={`Account: ${person.name}`}>
          <span
            aria-hidden
            data-initial={[...person.name][0]}
            className="grid size-6 shrink-0 place-items-center rounded-full border border-accent/25 bg-accent-wash font-semibold text-[0.6875rem] text-accent uppercase desk:-mx-0.5 desk:size-5 before:content-[attr(data-initial)]"
          />
          <span className="truncate max-desk:hidden">{person.name}</span>
        </button>
      }
      heading={signOut.error ? explain(signOut.error) : person.email}
      items={[
        { id: 'account', label: 'Your account', onSelect: () => router.push('/account') },
        {
          id: 'out',
          label: 'Sign out',
          onSelect(event) {
            // The menu stays open, to show a failure.
            event.preventDefault();
            signOut.mutate();
          },
        },
      ]}
    />
  );
}
