/** Query options for what no Goal's event announces: Watches, Rounds and the runs of Playbooks. */
export const polled = { refetchInterval: 4000 };

/** While someone waits for a Round to close. */
export const EAGER_POLL_MS = 1000;
