// The console's addresses. They end up in terminals and bookmarks, so they never change.

export function goalUrl(publicUrl: string, goalId: string): string {
  return `${publicUrl}/goals/${goalId}`;
}

export function gateUrl(publicUrl: string, gateId: string): string {
  return `${publicUrl}/gates/${gateId}`;
}

export function receiptUrl(
  publicUrl: string,
  receipt: { goalId: string; run: number; number: number },
): string {
  const followUp = receipt.run > 0 ? `?number=${receipt.number}` : '';
  return `${goalUrl(publicUrl, receipt.goalId)}/receipt${followUp}`;
}

export function signInUrl(publicUrl: string, code: string, next?: string): string {
  return `${publicUrl}/sign-in?${new URLSearchParams(next ? { code, next } : { code })}`;
}

export function watchUrl(publicUrl: string, watch: { project: string; name: string }): string {
  return `${publicUrl}/watches/${watch.name}?project=${watch.project}`;
}

export function roundUrl(publicUrl: string, roundId: string): string {
  return `${publicUrl}/rounds/${roundId}`;
}

export function playbookUrl(
  publicUrl: string,
  playbook: { project: string; name: string },
): string {
  return `${publicUrl}/playbooks/${playbook.name}?project=${playbook.project}`;
}
