import { type Right, whyNot } from '@countersign/workflows/rules/rights';
import { useQuery } from '@tanstack/react-query';
import { useApi } from '../client/api';

/** Whether to offer something. The service decides again when it is asked. With no project: in any. */
export function useRights(): (right: Right, project?: string) => boolean {
  const { data: me } = useQuery(useApi().auth.me.queryOptions());
  return (right, project) => {
    if (!me) return false;
    const places = project === undefined ? me.roles.map((held) => held.project) : [project];
    return places.some((place) => whyNot(me, right, place) === null);
  };
}
