// Apart from the schemas, so that a page can ask about rights without loading zod.

/** From the least to the most. */
export const ROLES = ['viewer', 'operator', 'approver', 'admin'] as const;

/** Whoever can read the data folder acts as this user. */
export const OWNER_EMAIL = 'owner@localhost';
