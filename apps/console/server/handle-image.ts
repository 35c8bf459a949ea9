import { readGoalImage } from '@countersign/activities/goals/read-image';
import { identify } from './identify';
import { refusal } from './rest/refusal';
import { service } from './service';

// An `img` runs nothing of an SVG. These keep it so for whoever opens the address by itself.
const harmless = {
  'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'; sandbox",
  'content-disposition': 'attachment',
  'x-content-type-options': 'nosniff',
  'cross-origin-resource-policy': 'same-origin',
  'cache-control': 'no-store',
};

/** An image of an Artifact, for `?goal=ID&digest=DIGEST`. */
export async function handleImage(request: Request): Promise<Response> {
  const { searchParams } = new URL(request.url);
  const [goal, digest] = [searchParams.get('goal') ?? '', searchParams.get('digest') ?? ''];
  try {
    const actor = await identify(request.headers);
    if (!actor) return new Response('Sign in first.', { status: 401 });
    if (!/^\w+$/.test(goal)) return new Response('Name a Goal and a digest.', { status: 400 });
    const { bytes, type } = await readGoalImage({ db: service().db, actor }, goal, digest);
    return new Response(new Uint8Array(bytes), { headers: { ...harmless, 'content-type': type } });
  } catch (error) {
    return refusal(error, 'image', new Headers());
  }
}
