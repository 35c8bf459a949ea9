import { runSql } from '@countersign/prisma/sql';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import { connectionProblem } from './ports';

/** Where a database is, without the password that its URL holds. */
export function databasePlace(url: string): string {
  const { host, pathname } = new URL(url);
  return `${host}${pathname}`;
}

export async function checkOutsideDatabase(url: string): Promise<void> {
  if (!URL.canParse(url) || !/^postgres(ql)?:/.test(url)) {
    throw new CountersignError(
      'invalid',
      'DATABASE_URL is not a PostgreSQL address. Write it as ' +
        'postgresql://USER:PASSWORD@HOST:PORT/DATABASE, or unset it and let `up` start a server.',
    );
  }
  await runSql(url, 'SELECT 1').catch((error: unknown) => {
    // Where a name has several addresses, the failure has a code and no message.
    const why = messageOf(error) || 'no connection';
    throw new CountersignError(
      'unavailable',
      `Cannot use the database at ${databasePlace(url)} (${why}). Correct DATABASE_URL, or ` +
        'unset it and let `up` start a server.',
    );
  });
}

export async function checkOutsideTemporal(address: string): Promise<void> {
  const [, host = '', port = '7233'] = /^(?:\w+:\/\/)?\[?(.*?)\]?(?::(\d+))?$/.exec(address) ?? [];
  const problem = await connectionProblem(host, Number(port));
  if (problem === null) return;
  throw new CountersignError(
    'unavailable',
    `Cannot reach Temporal at ${address} (${problem}). Correct TEMPORAL_ADDRESS (HOST:PORT), or ` +
      'unset it and let `up` start a server.',
  );
}
