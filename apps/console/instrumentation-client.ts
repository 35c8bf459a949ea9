// Next runs this before any page's code. Left alone, zod tries `eval`, which the page's policy
// forbids. It takes its settings from this global, and importing it here would add it to every page.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });
