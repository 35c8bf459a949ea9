const RECONNECT_MS = 2000;

interface Listener {
  /** A Goal's id, or `*` when anything may have changed. */
  onChange(goalId: string): void;
  onConnection(connected: boolean): void;
}

/** Follows the service's events until the function that it returns is called. */
export function followEvents({ onChange, onConnection }: Listener): () => void {
  let source: EventSource | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function close(): void {
    clearTimeout(timer);
    source?.close();
  }

  function connect(): void {
    close();
    // Browsers allow six connections to a host, so tabs in the background must not each hold one.
    if (document.hidden) return;
    source = new EventSource('/api/events');
    source.onopen = () => onConnection(true);
    source.onmessage = (event: MessageEvent<string>) => onChange(event.data);
    // An EventSource gives up for good after an error status, as from a proxy during a restart.
    source.onerror = () => {
      close();
      onConnection(false);
      timer = setTimeout(connect, RECONNECT_MS);
    };
  }

  const listeners = new AbortController();
  const options = { signal: listeners.signal };
  document.addEventListener('visibilitychange', connect, options);
  window.addEventListener('online', connect, options);
  window.addEventListener('offline', connect, options);
  connect();
  return () => {
    listeners.abort();
    close();
  };
}
