// Each input is far past its limit and, but for an answer, larger than a process may grow by.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { mkdtemp, rm, truncate, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { execa } from 'execa';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { fix, type Goals, goalsOn } from '../harness/goals';
import { fromGitHub, HOOK_SECRET } from '../harness/hooks';
import { serve } from '../harness/package-registry';
import { cliPath, startService, type TestService } from '../harness/service';
import { watchOver } from '../harness/watching';

const MB = 2 ** 20;
const hugeBytes = 2000 * MB;
const heapCap = '--max-old-space-size=256';
/** Buffers lie outside the heap, so the cap alone would not notice an input that is held whole. */
const mostGrowthBytes = 350 * MB;
const mostCommandBytes = 350 * MB;

let folder: string;
let hugeFile: string;
let service: TestService;
let goals: Goals;
let pids: Record<string, number>;
let bytesBefore: Record<string, number>;

const nodeProcesses = ['supervisor', 'worker', 'console'];

function memoryOf(name: string, field: 'VmRSS' | 'VmHWM'): number {
  const status = readFileSync(`/proc/${pids[name]}/status`, 'utf8');
  return Number(new RegExp(`${field}:\\s*(\\d+) kB`).exec(status)[1]) * 1024;
}

/** A command under the same cap, which tells its own peak as it exits. */
async function cli(args: string[], stdin: object | string = 'ignore') {
  const peakFile = join(folder, 'peak');
  const flags = [heapCap, '--import', join(folder, 'tell-peak.mjs')];
  await rm(peakFile, { force: true });
  const options = { cwd: folder, env: service.env, extendEnv: false, reject: false, stdin };
  const { exitCode, stderr } = await execa(process.execPath, [...flags, cliPath, ...args], options);
  expect(Number(readFileSync(peakFile, 'utf8')) * 1024).toBeLessThan(mostCommandBytes);
  return { exitCode, stderr };
}

function* repeating(chunk: Buffer, totalBytes = hugeBytes) {
  for (let bytes = 0; bytes < totalBytes; bytes += chunk.length) yield chunk;
}

/** Goes on sending whatever the answer is, as no HTTP client would, until the console stops reading. */
async function postHuge(path: string, headers: Record<string, string>, isChunked: boolean) {
  const { host, hostname, port } = new URL(service.url);
  const framing = isChunked ? { 'transfer-encoding': 'chunked' } : { 'content-length': hugeBytes };
  const lines = Object.entries({
    host,
    'content-type': 'application/json',
    ...framing,
    ...headers,
  });
  const socket = connect(Number(port), hostname);
  await once(socket, 'connect');
  socket.write(
    `POST ${path} HTTP/1.1\r\n${lines.map((line) => line.join(': ')).join('\r\n')}\r\n\r\n`,
  );
  let answer = '';
  socket.on('data', (chunk) => {
    answer += chunk;
    socket.setTimeout(1000, () => socket.destroy());
  });
  const spaces = ' '.repeat(MB);
  const body = repeating(Buffer.from(isChunked ? `${MB.toString(16)}\r\n${spaces}\r\n` : spaces));
  await new Promise((resolve) => pipeline(Readable.from(body), socket, resolve));
  socket.destroy();
  return answer;
}

const apply = (...definitions: object[]) => goals.api().definition.apply.mutate({ definitions });
const asOwner = () => ({
  authorization: `Bearer ${readFileSync(join(service.home, 'owner-token'), 'utf8').trim()}`,
});
const printing = (bytes: number) => `yes "some words" | head -c ${bytes}`;

describe.runIf(process.platform === 'linux')('under a cap on memory', () => {
  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'countersign-limits-'));
    hugeFile = join(folder, 'huge');
    await writeFile(hugeFile, 'id,risk\n');
    await truncate(hugeFile, hugeBytes);
    await writeFile(
      join(folder, 'tell-peak.mjs'),
      `import { readFileSync, writeFileSync } from 'node:fs';
      const peak = () => /VmHWM:\\s*(\\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1];
      process.on('exit', () => writeFileSync(new URL('peak', import.meta.url), peak()));`,
    );
    service = await startService({ env: { HOOK_SECRET }, nodeFlags: [heapCap] });
    goals = goalsOn(service);
    pids = service.pids();
    expect(readFileSync(`/proc/${pids.worker}/cmdline`, 'utf8')).toContain(heapCap);
  });
  afterAll(async () => {
    await service?.stop();
    await rm(folder, { recursive: true, force: true });
  });

  beforeEach(() => {
    // Writing 5 sets a process's peak back to its present size.
    for (const name of nodeProcesses) writeFileSync(`/proc/${pids[name]}/clear_refs`, '5');
    bytesBefore = Object.fromEntries(nodeProcesses.map((name) => [name, memoryOf(name, 'VmRSS')]));
  });
  afterEach(async () => {
    expect(await service.json(['status'])).toMatchObject({ ready: true });
    const started = pids;
    pids = service.pids();
    expect(pids, 'no process died').toEqual(started);
    for (const name of nodeProcesses) {
      expect(memoryOf(name, 'VmHWM') - bytesBefore[name], `the ${name}'s growth`).toBeLessThan(
        mostGrowthBytes,
      );
    }
  });

  describe('a definition', () => {
    const refusal = (limit: string) => ({
      exitCode: expect.toBeOneOf([1, 2]),
      stderr: expect.stringContaining(limit),
    });

    test('over 1 MB is refused from a file and from standard input', async () => {
      expect(await cli(['apply', hugeFile])).toEqual(refusal('limit of 1 MB'));
      expect(await cli(['apply', '-'], { file: hugeFile })).toEqual(refusal('limit of 1 MB'));
    });

    test('over 1 MB is refused by the API', async () => {
      const text = '#'.repeat(20 * MB);
      await expect(goals.api().definition.read.mutate({ text })).rejects.toThrow('1 MB');
      await expect(goals.submit({ brief: text })).rejects.toThrow(/1 MB|characters/);
    });

    test('that is a list of millions of values is refused by the API', async () => {
      const body = `{"definitions": [${'{},'.repeat(20 * MB)}{}]}`;
      const headers = { ...asOwner(), 'content-type': 'application/json' };
      const response = await fetch(`${service.url}/api/trpc/definition.apply`, {
        method: 'POST',
        headers,
        body,
      });
      expect(await response.text()).toContain('limit of 2,000,000 values');
    });

    test('that has no end is refused by the API', async () => {
      expect(await postHuge('/api/trpc/definition.apply', asOwner(), true)).toMatch(
        /^HTTP\/1.1 413.*limit of \d+ MB/s,
      );
    });

    test.each([
      ['brackets', `${'['.repeat(400_000)}${']'.repeat(400_000)}`],
      ['dashes', `\n${'- '.repeat(400_000)}a`],
    ])('deeper than 64 levels of %s is refused', async (_, nested) => {
      const text = `kind: agent\nname: deep\ncommand: ${nested}\n`;
      await writeFile(join(folder, 'deep.yaml'), text);
      expect(await cli(['apply', 'deep.yaml'])).toEqual(refusal('limit of 64 levels'));
      expect(JSON.stringify(await goals.api().definition.read.mutate({ text }))).toContain(
        'limit of 64 levels',
      );
    });

    test('deeper than 64 levels is refused as JSON by the API', async () => {
      const nested = `${'['.repeat(400_000)}${']'.repeat(400_000)}`;
      const body = `{"goal": {"kind": "goal", "title": "Deep", "adopt": [{"capability": "git.branch", "with": {"a": ${nested}}}]}}`;
      const headers = { ...asOwner(), 'content-type': 'application/json' };
      const response = await fetch(`${service.url}/api/trpc/goal.submit`, {
        method: 'POST',
        headers,
        body,
      });
      expect(await response.text()).toContain('limit of 64 levels');
    });
  });

  test.each([
    ['states its length', false],
    ['comes in chunks', true],
  ])('a webhook over 1 MB that %s is refused', async (_, isChunked) => {
    const webhook = { verify: 'github', secret: { env: 'HOOK_SECRET' } };
    const goal = { title: 'Look', agent: await goals.agent('true') };
    await apply({ kind: 'playbook', name: 'hooked', triggers: [{ webhook }], goal });
    const answer = await postHuge(
      '/hooks/default/playbook/hooked',
      fromGitHub({}).headers,
      isChunked,
    );
    expect(answer).toMatch(/^HTTP\/1.1 413.*limit of 1 MB/s);
  });

  describe('a source over 100 MB is refused', () => {
    const rows = Buffer.from('a,0.1\n'.repeat(MB / 4));
    const packed = () => Buffer.concat([...repeating(gzipSync(rows), 3 * MB)]);
    const sources = {
      'a file': async () => ({ file: hugeFile }),
      'a small file that unpacks to gigabytes': async () => {
        await writeFile(join(folder, 'rows.csv.gz'), packed());
        return { file: join(folder, 'rows.csv.gz') };
      },
      'a command': async () => ({ command: printing(hugeBytes) }),
      'a server that states no length': async () => ({
        http: {
          url: await serve((_, response) =>
            pipeline(Readable.from(repeating(rows)), response, () => {}),
          ),
        },
      }),
    };

    test.each(Object.entries(sources))('from %s', async (_, source) => {
      const { act, ...watch } = watchOver([
        { name: 'large', timeout: '2m', record: { object: 'row.id' }, ...(await source()) },
      ]);
      await apply(watch);
      const { stdout, stderr } = await service.cli(['watch', 'run', watch.name, '--json']);
      expect(stdout, stderr).toContain('limit of 100 MB');
    });
  });

  test("an Artifact's changed content over 50 MB is refused", async () => {
    const { id } = await goals.mend(`${fix}; truncate -s ${hugeBytes} large.bin`, { repairs: 0 });
    expect(JSON.stringify(await goals.receipt(id))).toContain('limit of 50 MB');
  });

  test('an attachment over 50 MB is refused', async () => {
    const args = ['run', 'Read it', '--no-workspace', '--agent', 'any', '--attach', hugeFile];
    expect((await cli(args)).stderr).toContain('limit of 50 MB');
  });

  test.each([
    ['one text', `printf '{"summary": "'; head -c ${60 * MB} /dev/zero | tr '\\0' a; echo '"}'`],
    [
      'millions of values',
      `printf '{"summary": "a", "citations": ['; yes '{},' | head -n ${6 * MB}; echo '{}]}'`,
    ],
  ])('an answer over 1 MB, of %s, is refused', async (_, script) => {
    const { id } = await goals.mend(script, { repairs: 0 });
    expect((await goals.receipt(id)).reason).toContain('limit of 1 MB');
  });

  test('the output of a turn and of a check is cut to its start and end, 1 MB of each', async () => {
    const talk = `echo first; ${printing(60 * MB)}; echo; echo last`;
    const { id } = await goals.mend(`${fix}; ${talk}`, { done: { checks: [{ run: talk }] } });
    await goals.vote(id, 'approve');
    const { turns, evidence } = await goals.receipt(id);
    const check = evidence.find(({ kind, artifact }) => kind === 'check' && artifact);
    for (const digest of [turns[0].output, check.run.output]) {
      const { text } = await goals.api().goal.text.query({ id, digest });
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(MB);
      expect([text.slice(0, 5), text.trimEnd().slice(-4)]).toEqual(['first', 'last']);
      expect(/\[… \d+ bytes cut …\]/.test(text)).toBe(true);
    }
  });

  test('an agent that prints without end is ended at 64 MB', async () => {
    const { id } = await goals.mend(printing(hugeBytes), { repairs: 0 });
    expect((await goals.receipt(id)).reason).toContain('more than 64 MB');
  });
});
