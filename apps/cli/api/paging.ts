const pageSize = 500;

/** Everything, or the first `limit`. A row that a newcomer pushed onto the next page counts once. */
export async function readPages<Row extends { id: string }>(
  readPage: (paging: { offset: number; limit: number }) => Promise<Row[]>,
  limit = Infinity,
): Promise<Row[]> {
  const rows = new Map<string, Row>();
  for (let offset = 0; rows.size < limit; ) {
    const wanted = Math.min(pageSize, limit - rows.size);
    const page = await readPage({ offset, limit: wanted });
    for (const row of page) rows.set(row.id, row);
    if (page.length < wanted) break;
    offset += page.length;
  }
  return [...rows.values()];
}
