import { Submission } from '@countersign/workflows/protocol/goal';
import { preflightOf } from '@countersign/workflows/rules/preflight';
import { useQuery } from '@tanstack/react-query';
import { Pencil, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { CertificateBadge, CertificateCard } from '../../certificate/certificate';
import { useApi, useApiClient } from '../../client/api';
import { Findings } from '../../new-goal/findings';
import { Button, ButtonLink } from '../../ui/button';
import { Pending } from '../../ui/pending';
import { Badge } from '../../ui/tone';

interface Named {
  project: string;
  name: string;
}

function Part({
  title,
  badge,
  children,
}: {
  title: string;
  badge?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section aria-label={title} className="space-y-3 p-4 sm:p-5">
      <div className="flex items-center gap-2.5">
        <h2 className="font-semibold">{title}</h2>
        {badge}
      </div>
      {children}
    </section>
  );
}

/** The preflight of the smallest Goal that could name it. */
function Readiness({ project, name, edit }: Named & { edit(): void }): ReactNode {
  const client = useApiClient();
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ['readiness', project, name],
    async queryFn() {
      const goal = Submission.parse({ kind: 'goal', project, title: 'Can it start?', agent: name });
      const { findings } = await client.goal.preflight.mutate({ goal });
      const its = findings.filter(
        ({ topic, field }) => ['agent', 'worker'].includes(topic) || field === 'budget.usd',
      );
      return preflightOf(its.length > 0 ? its : findings);
    },
    gcTime: 0,
    retry: false,
    meta: { immutable: true },
  });
  return (
    <Part title="Can it start?" badge={isFetching && <Badge tone="active" label="Checking" />}>
      <div aria-live="polite">
        {data ? (
          <Findings findings={data.findings} />
        ) : (
          <Pending what="the findings" error={error} retry={refetch} />
        )}
      </div>
      <div className="flex flex-wrap gap-2">
        {data && data.verdict !== 'ready' && (
          <Button size="small" onClick={() => void refetch()}>
            <RotateCw /> Check again
          </Button>
        )}
        <Button size="small" onClick={edit}>
          <Pencil /> Change it
        </Button>
      </div>
    </Part>
  );
}

function Certification({ project, name }: Named): ReactNode {
  const {
    data: agent,
    error,
    refetch,
  } = useQuery(useApi().fit.agent.queryOptions({ project, name }));
  return (
    <Part
      title="Certify it, if you like"
      badge={agent && <CertificateBadge view={agent.certificate} />}
    >
      <p className="text-sm">
        A short evaluation shows whether it keeps to the rules. You can name any agent in a Goal.
        Where there are several, only certified ones are chosen for you.
      </p>
      {agent ? (
        <CertificateCard
          project={project}
          agent={name}
          view={agent.certificate}
          canCertify={agent.canCertify}
        />
      ) : (
        <Pending what="the certificate" error={error} retry={refetch} />
      )}
    </Part>
  );
}

export function NextSteps({ project, name, edit }: Named & { edit(): void }): ReactNode {
  return (
    <>
      <div className="panel divide-y">
        <Readiness project={project} name={name} edit={edit} />
        <Certification project={project} name={name} />
      </div>
      <div className="flex flex-wrap gap-2">
        <ButtonLink
          variant="primary"
          size="large"
          href={`/goals/new?agent=${name}&project=${project}`}
        >
          Give it a Goal
        </ButtonLink>
        <ButtonLink size="large" href={`/agents?project=${project}`}>
          See all agents
        </ButtonLink>
      </div>
    </>
  );
}
