import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type { Address } from './addresses';

export interface AddressProps {
  params: Promise<{ name: string }>;
  searchParams: Promise<{ project?: string | string[] }>;
}

export async function readAddress({ params, searchParams }: AddressProps): Promise<Address> {
  const [project] = [(await searchParams).project].flat();
  return { name: (await params).name, project: project || DEFAULT_PROJECT };
}
