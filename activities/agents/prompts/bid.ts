export const bidPrompt = `One of the Proposals below will be carried out, by its proposer alone or \
by a team of up to three. Claim a role only if it would really help: every member costs money and \
time, and an empty list is a good answer.

Only the role \`writer\` changes files. Any other role, such as finding the cause or listing edge \
cases, hands on a short written result. Give the role a short name, and say what it covers, why you \
can do it (\`evidence\`), what you cannot do (\`limits\`), when you would stop (\`exit\`), what it \
would cost, and which roles' results it needs first. Name a \`proposal\` only if the claim is for \
that one alone. Do none of the work now.`;
