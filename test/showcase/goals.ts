import { agents } from './definitions';
import { bugs, topics } from './shop.mjs';

function inShop(git: string, name: string, run: string) {
  return { workspace: { git }, done: { checks: [{ name, run }] }, budget: { usd: 3 } };
}

/** It names no agent, so Fit chooses. */
export function bugfix(git: string, n: number) {
  const { name, title, brief, risk } = bugs[n % bugs.length];
  const shop = inShop(git, `${name} tests`, `node test/${name}.js`);
  const care = risk && { risk, agent: 'thorough', reviewer: 'steady' };
  return { ...shop, title, brief, domain: 'bugfix', repairs: 0, ...care };
}

export function page(git: string, n: number) {
  const topic = topics[n % topics.length];
  return {
    ...inShop(git, 'the page exists', `test -s docs/${topic.split(' ').at(-1)}.md`),
    title: `Write the help page on ${topic}`,
    brief: `Say in a few lines how ${topic} work.`,
    domain: 'docs',
  };
}

export function report(_git: string, n: number) {
  const mail = { to: ['sales@example.com'], file: 'report.md', attach: ['销售.csv'] };
  return {
    title: `Sales of week ${1 + (n % 52)}`,
    domain: 'report',
    agent: 'steady',
    connections: ['mail'],
    done: { checks: [{ name: 'has figures', run: 'grep -q Germany report.md' }] },
    adopt: [{ capability: 'email.send', with: mail }],
  };
}

export function question(git: string) {
  return { title: 'Set the threshold for free shipping', agent: 'frugal', workspace: { git } };
}

export function arena(git: string) {
  const names = agents.map(({ name }) => name);
  return { ...bugfix(git, bugs.length - 1), arena: { agents: names, trial: true } };
}
