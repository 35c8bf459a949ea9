import type { PlaybookRunView, RunRequest } from '@countersign/workflows/protocol/playbook-views';
import { type Caller, requireRight } from '../people/actor';
import { newId } from '../service/ids';
import { findRunViews } from './show-playbooks';
import { startPlaybook } from './start-playbook';

/** An admin applied the Playbook, so its repository and hosts need not be listed in the settings. */
export async function runPlaybook(caller: Caller, request: RunRequest): Promise<PlaybookRunView> {
  const { db, actor } = caller;
  requireRight(actor, 'operate', request.project);
  const key = request.key ?? newId('ask');
  const { id } = await startPlaybook(db, {
    ...request,
    key,
    cause: { kind: 'person', by: actor.person },
  });
  const [view] = await findRunViews(caller, { where: { id } });
  if (!view) throw new Error(`The run ${id} was not stored`);
  return view;
}
