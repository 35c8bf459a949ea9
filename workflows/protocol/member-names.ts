// Apart from the schemas, since zod would otherwise be loaded afresh for each workflow run.

export const WRITER = 'writer';

/** The name of a Shortfall's scope when it is one agent's share of the Goal's budget. */
export const MEMBER_SCOPE = 'member';
