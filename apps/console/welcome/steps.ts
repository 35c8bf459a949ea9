import type { Guide } from '@countersign/workflows/protocol/guide';

export interface Step {
  title: string;
  about: string;
  done: boolean;
  /** `null` while an earlier step is missing. */
  link: { label: string; href: string } | null;
}

function linkTo({ id, gate }: NonNullable<Guide['goal']>): Step['link'] {
  return gate
    ? { label: 'Open its gate', href: `/gates/${gate}` }
    : { label: 'Follow it', href: `/goals/${id}` };
}

export function stepsOf({ example, agent, goal }: Guide): Step[] {
  // The guide is still shown, so one that has ended came to no result.
  const running = goal?.ended === false ? goal : null;
  const tryExample: Step[] = example
    ? [
        {
          title: 'Decide on the example',
          about:
            'An agent has changed a sample repository. See what it did, then approve or reject it.',
          done: example.ended,
          link: linkTo(example),
        },
      ]
    : [];
  return [
    ...tryExample,
    {
      title: 'Add your own agent',
      about: 'A coding agent that you already use, a model, or any command.',
      done: agent !== null,
      link: { label: 'Add an agent', href: '/agents/new' },
    },
    {
      title: 'Start your first Goal',
      about: goal?.ended
        ? 'Your last one ended without a result. Its page says why, and lets you edit it and run it again.'
        : 'Say what you want done, in which repository, and which checks must pass.',
      done: running !== null,
      link: goal?.ended
        ? { label: 'See why it ended', href: `/goals/${goal.id}` }
        : agent && {
            label: 'Write a Goal',
            href: `/goals/new?agent=${agent.name}&project=${agent.project}`,
          },
    },
    {
      title: 'Decide on its result',
      about:
        'The work waits at a gate, with its diff and checks. A signed Receipt records your decision.',
      done: false,
      link: running && linkTo(running),
    },
  ];
}
