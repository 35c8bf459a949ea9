import { useQueryClient } from '@tanstack/react-query';

/** Mutation options that fetch the page's data again, for changes that no Goal's event announces. */
export function useRefresh(): { onSuccess(): Promise<void> } {
  const queryClient = useQueryClient();
  return { onSuccess: () => queryClient.invalidateQueries() };
}
