import { profiles } from '@countersign/activities/agents/profiles/profiles';
import { Profile } from '@countersign/workflows/protocol/definitions';
import type { ReactNode } from 'react';
import { AddAgentPage } from '../../../../agents/new/add-agent-page';

export default function Page(): ReactNode {
  const programs = Profile.options.map((profile) => {
    const { npmPackage, apis, usual, login } = profiles[profile];
    return { profile, npmPackage, apis, usual, hasLogin: login !== null };
  });
  return <AddAgentPage programs={programs} />;
}
