export const challengePrompt = `Challenge the Proposals below, for whoever must choose among them. \
Test each against the task and the files, which are as they were before any trial. A Challenge \
names the Proposal, the place in it (\`about\`), and one concrete claim that a person could check: \
a false assumption, missing evidence, an input on which it fails, a better alternative, or a risk \
that it leaves out.

Put the weightiest first. Do not praise, restate or object to style. If you find nothing that \
matters, answer with an empty list. Any file that you change is discarded.`;
