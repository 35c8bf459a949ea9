import { once } from 'node:events';
import { createServer } from 'node:http';

/**
 * Rows as paged JSON on loopback, two to a page. With `?since=`, only those that it took in later.
 * `fault` is `down`, `slow`, `cut` or `page`, which loses the second page.
 */
export async function startPagedSource() {
  const source = { rows: [], fault: null, requests: [] };
  const server = createServer((request, response) => {
    const url = new URL(request.url, 'http://127.0.0.1');
    source.requests.push(url);
    const [page, since] = [Number(url.searchParams.get('page')), url.searchParams.get('since')];
    if (source.fault === 'slow') return;
    if (source.fault === 'down') return response.writeHead(500).end();
    if (source.fault === 'page' && page === 1) return response.writeHead(404).end();
    const rows = source.rows.filter(({ added }) => !since || added > since);
    url.searchParams.set('page', String(page + 1));
    const next = rows.length > (page + 1) * 2 ? url.pathname + url.search : null;
    const body = JSON.stringify({ items: rows.slice(page * 2, page * 2 + 2), next });
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(source.fault === 'cut' ? body.slice(0, -9) : body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(source, {
    url: `http://127.0.0.1:${server.address().port}/rows`,
    add: (...rows) =>
      source.rows.push(...rows.map((row) => ({ added: new Date().toISOString(), ...row }))),
    stop() {
      server.closeAllConnections();
      server.close();
    },
  });
}
