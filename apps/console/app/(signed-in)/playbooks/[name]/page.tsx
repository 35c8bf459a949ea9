import type { ReactNode } from 'react';
import { type AddressProps, readAddress } from '../../../../pipeline/read-address';
import { PlaybookPage } from '../../../../playbook/playbook-page';

export default async function Page(props: AddressProps): Promise<ReactNode> {
  const { project, name } = await readAddress(props);
  return <PlaybookPage key={`${project}/${name}`} project={project} name={name} />;
}
