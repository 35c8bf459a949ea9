import type { AppRouter } from '@countersign/console/server/router';
import { createTRPCClient, httpLink } from '@trpc/client';
import { goalsOn } from './goals';
import { codeOf } from './people';
import type { TestService } from './service';

export type Colleague = Awaited<ReturnType<typeof addColleague>>;

/** An approver whom the service's owner invited, and who accepted. `api` calls as them. */
export async function addColleague(service: TestService, name: string, groups: string[] = []) {
  const owner = goalsOn(service).api();
  const email = `${name}@example.com`;
  const { link } = await owner.user.add.mutate({ email, role: 'approver', groups });
  const { token } = await owner.auth.login.mutate({ code: codeOf(link) });
  const headers = { authorization: `Bearer ${token}` };
  const api = createTRPCClient<AppRouter>({
    links: [httpLink({ url: `${service.url}/api/trpc`, headers })],
  });
  const linkTo = async (next: string) => (await api.auth.link.mutate({ next })).link;
  return { email, api, linkTo };
}
