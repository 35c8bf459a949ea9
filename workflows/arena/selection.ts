import type { Work } from '../rules/delivery';

/** What the signed Contract gives the delivery to start from. */
export interface Selection {
  /** The writer, then those who take over from it. */
  agents: string[];
  /** The other members, in dependency order. `agents` is who has the role, then who takes over. */
  members: { role: string; agents: string[]; dependsOn: string[] }[];
  /** The selected trial. `failure` is what failed when it was verified. */
  trial: { work: Work; verified: boolean; failure: string | null } | null;
}

export interface SelectActivities {
  /** Signs, once, the draft Contract of the bid that this gate was approved with. */
  signContract(input: { goalId: string; gateId: string }): Promise<Selection>;
}
