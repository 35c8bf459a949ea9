import type { Descriptor } from '@countersign/workflows/protocol/capability';
import { describeWrite } from '../describe';

/** The descriptor of a capability that writes a verified Artifact to the Goal's repository. */
export function describeAdoption(description: Parameters<typeof describeWrite>[0]): Descriptor {
  return { ...describeWrite(description), requires: ['repository', 'artifact'] };
}
