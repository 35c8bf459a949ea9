import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import {
  INVALID_PARAMS,
  INVALID_REQUEST,
  METHOD_NOT_FOUND,
  PARSE_ERROR,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { FetchFailure } from '../http/reach';
import { afterRunning, quoted } from './results';

/** An internal error or a gateway's timeout may come after the work was done. */
export function surelyNotRun(error: unknown): boolean {
  if (error instanceof FetchFailure) return !error.sent;
  if (error instanceof SdkHttpError) return error.status >= 400 && error.status < 500;
  if (error instanceof UnauthorizedError) return true;
  if (afterRunning.test(messageOf(error))) return false;
  const refusals: number[] = [PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS];
  return error instanceof ProtocolError && refusals.includes(error.code);
}

export function wantsNewerProtocol(error: unknown): boolean {
  return error instanceof ProtocolError || (error instanceof SdkHttpError && error.status === 400);
}

export function causeOf(error: unknown, timeout: string, lastWords: string): string {
  if (error instanceof CountersignError) return error.message;
  if (error instanceof SdkHttpError) return `It answered with HTTP status ${error.status}.`;
  if (error instanceof UnauthorizedError) return 'It answered with HTTP status 401.';
  if (error instanceof ProtocolError) return `It answered ${quoted(error.message)}.`;
  const code = error instanceof SdkError ? error.code : null;
  const words = lastWords && ` Its last words: ${quoted(lastWords)}.`;
  if (
    code === SdkErrorCode.RequestTimeout ||
    (error instanceof Error && error.name === 'TimeoutError')
  ) {
    return `It did not answer within the pack's \`timeout\` of ${timeout}.${words}`;
  }
  if (code === SdkErrorCode.ConnectionClosed) return `The connection ended.${words}`;
  return `Its answer could not be used: ${quoted(messageOf(error))}.${words}`;
}
