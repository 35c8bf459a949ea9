// Apart from the schemas, so that a page can word an amount without loading zod.

export const MICRO_USD_PER_USD = 1_000_000;
