// A command agent whose work is read closely. The first word of a Goal's title says what it does.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

const { phase, capsule } = JSON.parse(readFileSync(0, 'utf8'));
const { PLANTED: planted } = process.env;

function write(files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
}

const pixel =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const drawing = (inside) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="160" height="80">${inside}<circle cx="80" cy="40" r="30" fill="teal"/></svg>\n`;

const behaviours = {
  Round() {
    const asked = capsule.comments.flatMap(({ lines = [] }) => lines);
    const cart = readFileSync('src/cart/total.js', 'utf8');
    write({
      'src/cart/total.js': cart.replace(
        /return .*/,
        `return round(sum, ${capsule.comments.length});`,
      ),
      'docs/说明.md': '# 价格\n\nTotals are **rounded**.\n',
      'prices.csv': 'item,euros\ntea,3.50\n茶壶,24\n',
      'logo.svg': drawing(''),
      'dot.png': Buffer.from(pixel, 'base64'),
    });
    const heard = asked.map(({ path, side, line, quote, text }) =>
      [path, side, line, quote.trim(), text].join('|'),
    );
    return { summary: ['Rounded.', '```', ...heard, '```'].join('\n') };
  },

  Plant() {
    write({
      '报告.md': `# 周报\n\n${planted}\n\n[unused]: /nowhere "words that would vanish"\n`,
      '表格.csv': `名称,note\n茶,"${planted.replaceAll('"', '""')}"\n`,
      '<img src=x onerror=alert(4)>\u202Egnp.js': `const a = '${planted}';\nconst b = 'short\u202E<script>';\n`,
      'drawing.svg': drawing('<script>alert(5)</script><image href="/planted.png"/>'),
      'page.png': '<script>alert(6)</script>',
    });
    return phase === 'propose' ? { approach: planted, risks: [planted] } : { summary: planted };
  },
};

const answers = {
  challenge: () => ({
    challenges: capsule.proposals.map(({ id }) => ({ proposal: id, claim: planted })),
  }),
  bid: () => ({ claims: [] }),
};

console.log(JSON.stringify((answers[phase] ?? behaviours[capsule.goal.title.split(' ')[0]])()));
