// A small shop's code, and the bugs that agents are asked to mend in it. `hardness` is 1 to 10.

export const bugs = [
  {
    name: 'cart',
    title: 'Fix the crash on an empty cart',
    brief: '`total([])` throws, so checkout shows an error page. It should be 0.',
    hardness: 2,
    broken: `export function total(lines) {
  return lines.map(({ price, count }) => price * count).reduce((sum, each) => sum + each);
}`,
    mended: `export function total(lines) {
  return lines.reduce((sum, { price, count }) => sum + price * count, 0);
}`,
    test: 'equal(it.total([]), 0)',
  },
  {
    name: 'tax',
    title: 'Round tax to whole cents',
    brief: 'Invoices show tax such as 379.81 cents. Round half up, once, on the whole amount.',
    hardness: 3,
    broken: `const rates = { DE: 19, FR: 20, NL: 21 };

export function tax(cents, country) {
  return (cents * rates[country]) / 100;
}`,
    mended: `const rates = { DE: 19, FR: 20, NL: 21 };

/** In whole cents, with a half rounded up. */
export function tax(cents, country) {
  if (!(country in rates)) throw new RangeError(\`No tax rate for \${country}\`);
  return Math.round((cents * rates[country]) / 100);
}`,
    test: "equal(it.tax(1999, 'DE'), 380)",
  },
  {
    name: 'pages',
    title: 'Show the last page of search results',
    brief: 'With 21 results and 10 to a page, the last result cannot be reached.',
    hardness: 1,
    broken: 'export const pageCount = (results, size) => Math.floor(results / size);',
    mended: 'export const pageCount = (results, size) => Math.ceil(results / size);',
    test: 'equal(it.pageCount(21, 10), 3)',
  },
  {
    name: 'slug',
    title: 'Keep accented letters in product addresses',
    brief: '"Crème brûlée" gets the address `cr-me-br-l-e`. It should be `creme-brulee`.',
    hardness: 5,
    broken: `export function slug(name) {
  return name.toLowerCase().replace(/[^a-z0-9]+/g, '-');
}`,
    mended: `export function slug(name) {
  const plain = name.normalize('NFKD').replace(/\\p{Mark}/gu, '');
  return plain.toLowerCase().replace(/[^a-z0-9]+/g, '-');
}`,
    test: "equal(it.slug('Crème brûlée'), 'creme-brulee')",
  },
  {
    name: 'refund',
    title: 'Never refund more than was paid',
    brief: 'Two partial refunds can add up to more than the order. Cap the second at what is left.',
    hardness: 8,
    risk: 'high',
    broken: `export function refundable(order, cents) {
  return Math.min(cents, order.paid);
}`,
    mended: `export function refundable(order, cents) {
  const refunded = order.refunds.reduce((sum, each) => sum + each, 0);
  return Math.max(0, Math.min(cents, order.paid - refunded));
}`,
    test: 'equal(it.refundable({ paid: 100, refunds: [70] }, 70), 30)',
  },
  {
    name: 'stock',
    title: 'Count reserved items as out of stock',
    brief: 'The last item can be sold twice while its first buyer is paying.',
    hardness: 7,
    broken: 'export const inStock = (item) => item.onShelf > 0;',
    mended: 'export const inStock = (item) => item.onShelf - item.reserved > 0;',
    test: 'equal(it.inStock({ onShelf: 1, reserved: 1 }), false)',
  },
];

export const topics = ['returns', 'shipping', 'gift cards', 'invoices', 'discounts'];

export const files = Object.fromEntries([
  ['package.json', '{ "name": "shop", "type": "module" }\n'],
  ['docs/README.md', '# The shop\n'],
  ...bugs.flatMap(({ name, broken, test }) => [
    [`src/${name}.js`, `${broken}\n`],
    [
      `test/${name}.js`,
      `import { equal } from 'node:assert/strict';\nimport * as it from '../src/${name}.js';\n\n${test};\nconsole.log('1 passed');\n`,
    ],
  ]),
]);
