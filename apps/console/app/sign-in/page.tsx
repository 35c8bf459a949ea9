import type { ReactNode } from 'react';
import { z } from 'zod';
import { currentActor } from '../../server/session';
import { SignInPage } from '../../sign-in/sign-in-page';

const Parameter = z.string().min(1).nullable().catch(null);
const Query = z.object({ code: Parameter, next: Parameter });

export default async function Page({
  searchParams,
}: {
  searchParams: Promise<unknown>;
}): Promise<ReactNode> {
  const { code, next } = Query.parse(await searchParams);
  return <SignInPage code={code} next={next} signedIn={(await currentActor()) !== null} />;
}
