import { CountersignError } from '@countersign/workflows/protocol/errors';
import { z } from 'zod';
import type { Answer } from './rate-limit';

const Detail = z.object({
  message: z.string().optional(),
  field: z.string().optional(),
  code: z.string().optional(),
});
const Complaint = z.object({
  message: z.string(),
  errors: z.array(z.union([z.string(), Detail])).catch([]),
});

/** `doing` completes "GitHub would not …": `open a pull request in acme/app`. */
export function errorOf(
  { status, data }: Answer,
  doing: string,
  connection: string,
): CountersignError {
  const said = `GitHub would not ${doing} (${status}${complaintIn(data)}).`;
  const token = `the token of the connection "${connection}"`;
  if (status >= 500 || status === 408)
    return new CountersignError('unavailable', `${said} It may be down.`);
  if (status < 400) {
    const advice = `It answers with a redirect to another host, where ${token} is never sent. Correct the connection's url.`;
    return new CountersignError('refused', `${said} ${advice}`);
  }
  switch (status) {
    case 401:
      return new CountersignError(
        'refused',
        `${said} Replace ${token}: it is wrong, revoked or expired.`,
      );
    case 403:
      return new CountersignError(
        'forbidden',
        `${said} Give ${token} write access to the repository's contents, pull requests and issues.`,
      );
    case 404:
    case 410:
      return new CountersignError(
        'not_found',
        `${said} Check the name and number, and that ${token} may see it: GitHub says the same of what is private.`,
      );
    default:
      return new CountersignError('refused', `${said} Correct the step's input.`);
  }
}

function complaintIn(data: unknown): string {
  const complaint = Complaint.safeParse(data).data;
  if (!complaint) return '';
  const details = complaint.errors.map((one) =>
    typeof one === 'string' ? one : (one.message ?? `${one.field} is ${one.code}`),
  );
  return `: ${[complaint.message, ...details].join('; ').slice(0, 500)}`;
}
