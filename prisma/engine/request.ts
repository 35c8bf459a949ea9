export interface Migration {
  name: string;
  sql: string;
}

/** What the engine's process is asked. It travels on standard input, as the URL holds a password. */
export type EngineRequest = { url: string; schema: string } & (
  | { action: 'apply'; migrations: Migration[] }
  | { action: 'diff' }
);
