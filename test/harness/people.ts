import { findActorByEmail } from '@countersign/activities/people/actor';
import { addUser } from '@countersign/activities/people/add-user';
import { authenticate } from '@countersign/activities/people/credentials';
import { redeemLink } from '@countersign/activities/people/sign-in-links';
import { newId } from '@countersign/activities/service/ids';
import type { Database } from '@countersign/prisma/client';

const publicUrl = 'http://127.0.0.1';

export const newEmail = () => `${newId('person')}@example.com`;

export const codeOf = (link: string) => new URL(link).searchParams.get('code');

/** Whoever holds the token, as a caller of use cases. Its `actor` is `null` if it does not work. */
export async function holding(db: Database, token: string) {
  return { db, actor: await authenticate(db, 'token', token), publicUrl };
}

export function invited(
  admin,
  role,
  { project = 'default', groups = [], email = newEmail() } = {},
) {
  return addUser(admin, { email, role, project, groups });
}

/** Someone whom the admin added, and who accepted the invitation. */
export async function member(admin, role, more = {}) {
  const { db } = admin;
  const { email, link } = await invited(admin, role, more);
  const token = await redeemLink(db, codeOf(link), 'token');
  return { db, actor: await findActorByEmail(db, email), publicUrl, email, token };
}
