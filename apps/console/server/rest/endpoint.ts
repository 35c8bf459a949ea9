import type { AnyTRPCProcedure, AnyTRPCQueryProcedure } from '@trpc/server';
import type { AppRouter } from '../router';

type Change = 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** `{name}` in a path stands for the input's field of that name. */
export type Endpoint<Method extends string = 'GET' | Change> = readonly [
  method: Method,
  path: `/${string}`,
  summary: string,
  access?: 'anyone',
];

/** A query is a GET, or a POST if its input needs a body. What changes something is never a GET. */
type EndpointsOf<Routes> = {
  [Name in keyof Routes]: Routes[Name] extends AnyTRPCProcedure
    ? Endpoint<Routes[Name] extends AnyTRPCQueryProcedure ? 'GET' | 'POST' : Change>
    : EndpointsOf<Routes[Name]>;
};

/** The router's own shape, so that a procedure with no endpoint does not compile. */
export type Endpoints = EndpointsOf<AppRouter['_def']['record']>;
