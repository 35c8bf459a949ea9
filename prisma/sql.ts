import pg from 'pg';

type Query = <Row extends pg.QueryResultRow>(sql: string) => Promise<Row[]>;

/** A connection of its own, for what comes before or around the schema. */
export async function withConnection<T>(
  url: string,
  use: (query: Query) => Promise<T>,
): Promise<T> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  // A lost connection also rejects the call in flight, which is where it is reported.
  client.on('error', () => {});
  try {
    await client.connect();
    return await use(async (sql) => (await client.query(sql)).rows);
  } finally {
    await client.end();
  }
}

export function runSql<Row extends pg.QueryResultRow>(url: string, sql: string): Promise<Row[]> {
  return withConnection(url, (query) => query<Row>(sql));
}

/** The URL of another database on the same server. */
export function withDatabaseName(url: string, name: string): string {
  const other = new URL(url);
  other.pathname = `/${name}`;
  return other.href;
}
