/** Give it to `goals.agent` beside the script, or a command agent sits the barriers out. */
export const everyPhase = { phases: ['propose', 'challenge', 'bid', 'execute'] };

export const say = (answer: object) => `echo '${JSON.stringify(answer)}'`;

/** Objects to the first Proposal that it is shown. */
const objection = `echo '{"challenges":[{"proposal":"'"$first"'","claim":"It may not hold."}]}'`;

/** A shell script with a command for each phase. `$input` is what it was told, and `$phase` the phase. */
export function arenaScript({
  before = ':',
  propose = say({ approach: 'Change the answer.' }),
  challenge = objection,
  bid = say({ claims: [] }),
  execute = ':',
}): string {
  return `input=$(cat)
    phase=$(printf %s "$input" | cut -d'"' -f4)
    first=$(printf %s "$input" | grep -o '"id":"[A-Z]*"' | head -1 | cut -d'"' -f4)
    ${before} || exit 1
    case $phase in
      propose) ${propose} ;;
      challenge) ${challenge} ;;
      bid) ${bid} ;;
      execute) ${execute} ;;
    esac`;
}

/** Calls the turn's model once, with `LABEL PHASE` as its message. */
export function askModel(label: string): string {
  return `node -e 'fetch(process.env.COUNTERSIGN_MODEL_URL + "/chat/completions", {
    method: "POST",
    headers: { authorization: "Bearer " + process.env.COUNTERSIGN_TURN_TOKEN },
    body: JSON.stringify({ model: "small", max_tokens: 4000, messages: [{ role: "user", content: process.argv[1] }] }),
  }).then(async (reply) => { await reply.text(); if (!reply.ok) process.exitCode = 1; })' "${label} $phase"`;
}
