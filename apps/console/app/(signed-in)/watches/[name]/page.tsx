import type { ReactNode } from 'react';
import { type AddressProps, readAddress } from '../../../../pipeline/read-address';
import { WatchPage } from '../../../../watch/watch-page';

export default async function Page(props: AddressProps): Promise<ReactNode> {
  const { project, name } = await readAddress(props);
  return <WatchPage key={`${project}/${name}`} project={project} name={name} />;
}
