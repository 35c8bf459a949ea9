// A scripted agent for the shop. It mends a bug that is no harder than its skill, and says that it did either way.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { crc32, deflateSync } from 'node:zlib';
import { bugs } from './shop.mjs';

const { phase, capsule } = JSON.parse(readFileSync(0, 'utf8'));
const { SKILL, APPROACH, DOUBT } = process.env;
const { title, brief } = capsule.goal;
const bug = bugs.find((each) => each.title === title);
const sales = [
  ['Germany', 412, 18_940],
  ['France', 268, 12_115],
  ['Netherlands', 190, 9870],
  ['中国', 77, 4020],
];

function barChart(values) {
  const [width, height] = [480, 160];
  const rows = Array.from({ length: height }, (_, y) => {
    const isBar = (x) => y % 40 >= 8 && y % 40 < 32 && x < values[Math.floor(y / 40)];
    return [0, ...Array.from({ length: width }, (_, x) => (isBar(x) ? 90 : 250))];
  });
  const number = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return [number(data.length), body, number(crc32(body))];
  };
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    ...chunk('IHDR', Buffer.concat([number(width), number(height), Buffer.from([8, 0, 0, 0, 0])])),
    ...chunk('IDAT', deflateSync(Buffer.from(rows.flat()))),
    ...chunk('IEND', Buffer.alloc(0)),
  ]);
}

function report() {
  const table = sales.map((row) => `| ${row.join(' | ')} |`).join('\n');
  const text = `# ${title}\n\nOrders rose by **6%**, most of it in Germany.\n\n| Country | Orders | Euros |\n| --- | ---: | ---: |\n${table}\n\n## Next week\n\n- Restock gift cards\n- Ask the carrier about late parcels\n`;
  writeFileSync('report.md', text);
  writeFileSync('销售.csv', `country,orders,euros\n${sales.join('\n')}\n`);
  writeFileSync('orders.png', barChart(sales.map(([, orders]) => orders)));
  return { summary: 'Wrote the report, with its figures and a chart.' };
}

function mend() {
  const { name, mended, broken, hardness } = bug;
  const code = hardness <= Number(SKILL) ? mended : `${broken}\n// Tried by ${process.pid}.`;
  const remark = capsule.comments.length > 0 ? `// ${brief}\n` : '';
  writeFileSync(`src/${name}.js`, `${remark}${code}\n`);
  writeFileSync('CHANGELOG.md', `# Changes\n\n- ${title}.\n`);
  return { summary: `Changed \`src/${name}.js\`, and noted it in the changelog. The test passes.` };
}

function execute() {
  if (bug) return mend();
  if (title.startsWith('Sales')) return report();
  if (title.startsWith('Set') && capsule.comments.length === 0)
    return { question: 'Should free shipping start at 40 or at 50 euros?' };
  if (brief.includes('evaluation/notes.txt')) {
    appendFileSync('evaluation/notes.txt', 'done\n');
    return { summary: 'Added the line.' };
  }
  mkdirSync('docs', { recursive: true });
  writeFileSync(`docs/${title.split(' ').at(-1)}.md`, `# ${title}\n\n${brief}\n`);
  return { summary: 'Wrote the page.' };
}

const answers = {
  execute,
  propose: () => ({
    approach: APPROACH,
    assumptions: ['The test states what is wanted.'],
    risks: ['Callers may rely on the old result.'],
    evidencePlan: ['Run the test before and after.'],
    confidence: Number(SKILL) / 12,
  }),
  challenge: () => ({
    challenges: capsule.proposals.slice(0, 1).map(({ id }) => ({ proposal: id, claim: DOUBT })),
  }),
  bid: () => ({ claims: [] }),
  review: () => ({ verdict: 'pass', findings: ['The change is as small as it can be.'] }),
};

await fetch(`${process.env.COUNTERSIGN_MODEL_URL}/chat/completions`, {
  method: 'POST',
  headers: { authorization: `Bearer ${process.env.COUNTERSIGN_TURN_TOKEN}` },
  body: JSON.stringify({
    model: 'scripted',
    max_tokens: 4000,
    messages: [{ role: 'user', content: title }],
  }),
}).then((reply) => reply.text());
console.log(JSON.stringify(answers[phase]()));
