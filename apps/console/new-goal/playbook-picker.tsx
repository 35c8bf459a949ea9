import { useQuery } from '@tanstack/react-query';
import { Repeat } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useApi } from '../client/api';
import type { Address } from '../pipeline/addresses';
import { RunForm } from '../playbook/run-form';
import { Empty } from '../ui/empty';
import { Select } from '../ui/labelled';
import { Pending } from '../ui/pending';
import { Untrusted } from '../ui/untrusted';

function Inputs({ project, name }: Address): ReactNode {
  const { data, error, refetch } = useQuery(useApi().playbook.show.queryOptions({ project, name }));
  return data ? (
    <RunForm playbook={data} />
  ) : (
    <Pending what="the Playbook" error={error} retry={refetch} />
  );
}

export function PlaybookPicker(): ReactNode {
  const { data, error, refetch } = useQuery(useApi().playbook.list.queryOptions({}));
  const [picked, setPicked] = useState('');
  if (!data) return <Pending what="the Playbooks" error={error} retry={refetch} />;
  const idOf = ({ project, name }: Address): string => `${project}/${name}`;
  const playbooks = data.filter(({ canRun }) => canRun);
  const playbook = playbooks.find((each) => idOf(each) === picked) ?? playbooks[0];
  if (!playbook) {
    return (
      <div className="panel">
        <Empty icon={Repeat} title="No Playbooks yet">
          A Playbook is a Goal that you run again and again. Once a Goal has ended, its page offers
          to save it as one.
        </Empty>
      </div>
    );
  }
  const oneProject = playbooks.every(({ project }) => project === playbook.project);
  return (
    <div className="max-w-3xl space-y-3">
      <Select
        label="Playbook"
        value={idOf(playbook)}
        onChange={(event) => setPicked(event.target.value)}
      >
        {playbooks.map((each) => (
          <option key={idOf(each)} value={idOf(each)}>
            {oneProject ? each.name : idOf(each)}
          </option>
        ))}
      </Select>
      {playbook.description && (
        <p className="text-muted text-sm">
          <Untrusted>{playbook.description}</Untrusted>
        </p>
      )}
      <Inputs key={idOf(playbook)} project={playbook.project} name={playbook.name} />
    </div>
  );
}
