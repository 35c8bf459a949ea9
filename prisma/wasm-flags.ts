import { setFlagsFromString } from 'node:v8';

// Prisma's WebAssembly compiles each shape of query once, and so runs little. Optimizing it would
// cost every process one or two seconds of CPU as it starts, and gain nothing measurable.
setFlagsFromString('--no-wasm-dynamic-tiering');
setFlagsFromString('--no-wasm-tier-up');
