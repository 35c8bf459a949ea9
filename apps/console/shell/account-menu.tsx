import type { Person } from '@countersign/workflows/protocol/primitives';
import { useMutation } from '@tanstack/react-query';
import { ChevronDown, UserRound } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { explain, useApi } from '../client/api';
import { forgetAll } from '../client/storage';
import { Button } from '../ui/button';
import { Menu, MenuItem, MenuLabel } from '../ui/menu';

export function AccountMenu({ person }: { person: Person }): ReactNode {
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
        <Button
          variant="quiet"
          size="small"
          className="-mr-2"
          aria-label={`Account: ${person.name}`}
        >
          <UserRound className="sm:hidden" />
          <span className="max-w-32 truncate max-sm:sr-only">{person.name}</span>
          <ChevronDown />
        </Button>
      }
    >
      <MenuLabel>{signOut.error ? explain(signOut.error) : person.email}</MenuLabel>
      <MenuItem onSelect={() => router.push('/account')}>Your account</MenuItem>
      <MenuItem
        onSelect={(event) => {
          // The menu stays open, to show a failure.
          event.preventDefault();
          signOut.mutate();
        }}
      >
        Sign out
      </MenuItem>
    </Menu>
  );
}
