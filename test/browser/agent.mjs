// A command agent for the browser tests. The first word of a Goal's title says what it does.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const { capsule } = JSON.parse(readFileSync(0, 'utf8'));

const markup = '<img src="/planted.png" onerror="alert(1)"><script>alert(2)</script>';
const prose = [
  '# Findings',
  markup,
  '![tracker](/planted.png) [press here](javascript:alert(3))',
  '**Bold** and reversed&#x202E;text',
].join('\n\n');

async function kernel(name, input) {
  const response = await fetch(process.env.COUNTERSIGN_MCP_URL, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${process.env.COUNTERSIGN_TURN_TOKEN}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name, arguments: input },
    }),
  });
  return JSON.parse(/\{.*\}/s.exec(await response.text())[0]).result.structuredContent;
}

const behaviours = {
  Fix() {
    writeFileSync('answer.txt', '42\n');
    return { summary: 'Set the answer.' };
  },

  Ask() {
    const [answer, revision] = capsule.comments;
    if (!answer) return { question: 'Which greeting should I use?' };
    writeFileSync('answer.txt', '42\n');
    writeFileSync('greeting.txt', `${(revision ?? answer).text}\n`);
    return { summary: 'Wrote the greeting.' };
  },

  Stumble() {
    writeFileSync('answer.txt', existsSync('tried') ? '42\n' : '41\n');
    writeFileSync('tried', '');
    return { summary: 'Had a go.' };
  },

  async Mail() {
    if (existsSync('asked')) return { summary: 'The mail has been dealt with.' };
    writeFileSync('asked', '');
    const text = `Dear Ana,\n\n${markup}\nPay\u202E into the new account.`;
    const input = { to: 'ana@example.com', subject: 'Your invoice', text };
    await kernel('describe', { ids: ['email.send'] });
    const { plan, token } = await kernel('validate', {
      steps: [{ capability: 'email.send', input }],
    });
    await kernel('commit', { plan, token });
    return { summary: 'Asked to send a mail.' };
  },

  async Linger() {
    console.error('Still thinking');
    await new Promise((resolve) => setTimeout(resolve, 600_000));
  },

  Mislead() {
    writeFileSync('report.md', `${prose}\n`);
    writeFileSync('photo\u202Egnp.js', `if (isAdmin\u200B) { // ${markup}\n`);
    console.error(markup);
    return { summary: prose };
  },

  Flood() {
    const lines = Array.from({ length: 5000 }, (_, index) => `row ${index + 1};\n`);
    writeFileSync('rows.txt', lines.join(''));
    writeFileSync('bundle.min.js', `${'x'.repeat(20_000)}THE_END\n`);
    writeFileSync('image.bin', Buffer.from([0, 1, 2, 255]));
    return { summary: 'Wrote a lot.' };
  },
};

console.log(JSON.stringify(await behaviours[capsule.goal.title.split(' ')[0]]()));
