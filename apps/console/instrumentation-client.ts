import { config } from 'zod';

// Next runs this before any page's code. Left alone, zod tries `eval`, which the page's policy forbids.
config({ jitless: true });
