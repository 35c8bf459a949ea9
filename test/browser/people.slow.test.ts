import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startIdentityProvider } from '../harness/identity-provider';
import { startService, type TestService } from '../harness/service';
import { audit, browserPath, launchBrowser, newVisitor, see } from './browser';

describe.skipIf(!browserPath)('people', () => {
  let service: TestService;
  let browser: Browser;
  let provider: Awaited<ReturnType<typeof startIdentityProvider>>;
  const clientSecret = 'the secret of this client';

  async function send(command, document) {
    const path = join(service.home, 'document.json');
    await writeFile(path, JSON.stringify(document));
    return service.json([...command, path]);
  }

  beforeAll(async () => {
    provider = await startIdentityProvider();
    service = await startService({ env: { OIDC_SECRET: clientSecret } });
    browser = await launchBrowser();
  });

  afterAll(async () => {
    await browser?.close();
    await service?.stop();
    await provider?.stop();
  });

  const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
  const fill = (scope, label, text) => scope.getByLabel(label, { exact: true }).fill(text);

  test("a gate's link leads through single sign-on to the gate, and decides nothing", async () => {
    const oidc = {
      issuer: provider.issuer,
      clientId: 'countersign',
      clientSecret: { env: 'OIDC_SECRET' },
      mapping: [{ from: 'Legal', groups: ['lawyers'], roles: { default: 'approver' } }],
    };
    const command = ['sh', '-c', 'echo terms > terms.txt'];
    const rule = { name: 'legal', gates: ['adopt'], effect: 'ask', approvers: ['group:lawyers'] };
    await send(['apply'], { kind: 'settings', oidc });
    await send(['apply'], { kind: 'agent', name: 'scribe', adapter: 'command', command });
    await send(['apply'], { kind: 'policy', name: 'house', rules: [rule] });
    const goal = await send(['goal', 'submit'], { kind: 'goal', title: 'Write the terms' });
    const [gate] = (await service.json(['goal', 'wait', goal.id])).gates;

    const page = await newVisitor(browser, service.url, { otherOrigin: provider.issuer });
    const lena = { sub: '7', email: 'lena@example.com', email_verified: true, name: 'Lena' };
    provider.claims = { ...lena, groups: ['Sales'] };
    await page.goto(gate.url);
    await press(page, 'Continue with single sign-on');
    await see(page, 'You have no access');
    await audit(page);

    provider.claims = { ...lena, groups: ['Legal'] };
    await press(page, 'Continue with single sign-on');
    await page.waitForURL(gate.url);
    await see(page, 'Write the terms');
    expect(provider.tokenRequests.at(-1).client_secret).toBe(clientSecret);
    const show = () => service.json(['gate', 'show', gate.id]);
    expect(await show()).toMatchObject({ status: 'open', votes: [] });

    await page.getByRole('button', { name: /^Approve/ }).click();
    await expect.poll(async () => (await show()).status, { timeout: 60_000 }).toBe('approved');
    expect((await show()).votes[0].by).toMatchObject({ email: lena.email, groups: ['lawyers'] });
  });

  test('someone is invited, chooses a password, signs in with it, and is disabled', async () => {
    const [email, password] = ['omar@example.com', 'a password of some length'];
    const { link } = await service.json(['user', 'add', email, '--role', 'approver']);
    const page = await newVisitor(browser, service.url, { expectedErrors: /status of 401/ });
    await page.goto(link);
    await press(page, 'Accept the invitation');
    await fill(page, 'New password', password);
    await press(page, 'Set password');
    await see(page, 'Your password is saved');
    await audit(page);

    await page.context().clearCookies();
    await page.goto('/goals');
    await fill(page, 'Email', email);
    await fill(page, 'Password', password);
    await press(page, 'Sign in');
    await page.waitForURL('/goals');

    const [{ name, value }] = await page.context().cookies();
    const get = (path, headers = {}) =>
      fetch(service.url + path, {
        headers: { cookie: `${name}=${value}`, ...headers },
        redirect: 'manual',
      });
    for (const path of ['/api/trpc/auth.me', '/api/events']) {
      expect((await get(path, { origin: 'http://127.0.0.1:1' })).status).toBe(403);
      expect((await get(path, { 'sec-fetch-site': 'same-site' })).status).toBe(403);
    }
    expect((await get('/goals', { 'sec-fetch-site': 'cross-site' })).status).toBe(200);

    const stream = await get('/api/events');
    await service.json(['user', 'disable', email]);
    // The body ends only when the service closes the stream.
    expect(await stream.text()).toContain('data: *');
    await page.waitForURL(/sign-in/);
  });

  test('the commands hand out a token that votes, and one that does not', async () => {
    const added = await service.cli([
      '--json',
      'user',
      'add',
      'Kim@example.com',
      '--role',
      'admin',
    ]);
    expect(added.stderr).toContain('selfApproval is still true');
    const own = await service.json(['login', JSON.parse(added.stdout).link]);
    const lent = await service.json(['token', 'create', '--user', 'kim@example.com']);
    const me = ({ token }) =>
      fetch(`${service.url}/api/trpc/auth.me`, { headers: { authorization: `Bearer ${token}` } });
    const said = async (holder) => (await (await me(holder)).json()).result.data;
    expect(await said(own)).toMatchObject({
      admin: true,
      adminOfEveryProject: false,
      borrowed: false,
    });
    expect(await said(lent)).toMatchObject({ admin: true, borrowed: true });
    await service.json(['token', 'revoke', lent.id]);
    expect((await me(lent)).status).toBe(401);

    await send(['apply'], { kind: 'settings', publicUrl: 'https://countersign.example.com/' });
    expect((await service.json(['link'])).link).toMatch('https://countersign.example.com/sign-in?');
  });
});
