// What to do about a call that failed: whether to try again, and what to tell the user if not.
import { describeError } from '#core';
import type { Cures, ModelError, ModelOptions } from './model.js';

export const retries = 4;
/** A server that is not there seldom appears within seconds, and the user is waiting to hear. */
const retriesWhenAbsent = 2;
const firstWaitMs = 500;
const longestWaitMs = 60_000;

/** A failure, with the response's headers if it got that far. */
export interface Failure extends ModelError {
  readonly headers?: Headers;
  /** The system's code for a connection that failed, such as `ECONNRESET`. */
  readonly reason?: string;
}

const passingCodes =
  /^(cut-off|408|409|429|5\d\d)$|overloaded|rate.limit|server.error|api_error|unavailable|timeout_error/i;

function retriesFor({ status, code = '', headers, reason = '', meaning }: Failure): number {
  const advice = headers?.get('x-should-retry');
  if (advice === 'true' || advice === 'false') return advice === 'true' ? retries : 0;
  if (meaning === 'overflow' || code === 'insufficient_quota') return 0;
  if (code !== 'network') return passingCodes.test(String(status ?? code)) ? retries : 0;
  if (/CERT|SSL|TLS|INVALID/.test(reason)) return 0;
  return /ECONNREFUSED|ENOTFOUND|CONNECT_TIMEOUT/.test(reason) ? retriesWhenAbsent : retries;
}

function statedWaitMs(headers: Headers | undefined): number {
  const milliseconds = parseFloat(headers?.get('retry-after-ms') ?? '');
  if (!Number.isNaN(milliseconds)) return milliseconds;
  const stated = headers?.get('retry-after')?.trim() ?? '';
  return /^[\d.]+$/.test(stated) ? Number(stated) * 1000 : Date.parse(stated) - Date.now();
}

/** How long to wait before another attempt, or undefined if there should be none. */
export function retryDelay(failure: Failure, attempt: number): number | undefined {
  if (attempt >= retriesFor(failure)) return undefined;
  const statedMs = statedWaitMs(failure.headers);
  if (Number.isNaN(statedMs)) return firstWaitMs * 2 ** attempt * (0.75 + Math.random() / 4);
  // The provider's own message serves the user better than a very long wait.
  return statedMs > longestWaitMs ? undefined : Math.max(0, statedMs);
}

const connectionProblems: readonly (readonly [RegExp, string])[] = [
  [/ECONNREFUSED/, 'the connection was refused'],
  [/ENOTFOUND|EAI_/, 'its name was not found'],
  [/TIMEOUT|TIMEDOUT/, 'it did not answer in time'],
  [/UNREACH|ENETDOWN|EHOSTDOWN/, 'the network has no way to it'],
  [/ECONNRESET|ECONNABORTED|EPIPE|SOCKET|CLOSED/, 'the connection was closed'],
  [/CERT_HAS_EXPIRED/, 'its certificate has expired'],
  [/CERT|UNABLE_TO_VERIFY/, 'its certificate is not trusted'],
  [/SSL|TLS|EPROTO/, 'no secure connection could be made'],
  [/^HPE_/, 'its answer was not HTTP'],
  [/INVALID_URL/, 'its address is not valid'],
];

/** Words for the system's code of a connection that failed, such as `ECONNRESET`. */
export function connectionProblem(code: string | undefined): string {
  const known = connectionProblems.find(([codes]) => codes.test(code ?? ''));
  return known?.[1] ?? 'the connection failed';
}

/** Where there is no code, as in a browser, the reason is in words already. */
const inWords = (reason = ''): string =>
  /^[A-Z\d_]*$/.test(reason) ? connectionProblem(reason) : reason;

export function retryNotice(failure: Failure, attempt: number, delay: number): string {
  const { status, code, reason, message } = failure;
  let what = `The model failed before it had answered (${inBrackets(message)})`;
  if (status) what = `The model answered ${status}`;
  else if (code === 'network') what = `The model could not be reached (${inWords(reason)})`;
  const seconds = Math.max(1, Math.round(delay / 1000));
  return `${what}. Trying again in ${seconds} s (${attempt + 1} of ${retriesFor(failure)}).`;
}

/** What `fetch` threw. Node puts the reason in `cause`, and a browser gives none. */
export function connectionFailure(thrown: unknown): Failure {
  const { message, code } = describeError((thrown as Error | undefined)?.cause ?? thrown);
  if (code === 'proxy') return { code, message };
  if (code === 'UND_ERR_HEADERS_TIMEOUT') return { code: 'silence', message };
  return { code: 'network', message, reason: code ?? message };
}

export const curesOf = ({ cures }: Pick<ModelOptions, 'cures'>): Cures => ({
  key: 'give a valid API key',
  model: 'choose another model',
  address: 'check that the server is running and that its address is right',
  timeout: 'allow it longer with the timeoutMs option',
  context: 'give its size as contextTokens',
  ...cures,
});

export const usualTimeoutMs = 300_000;

const inBrackets = (message: string): string => message.trim().replace(/\.$/, '');

const aboutKey = /api.?key|authenticat|unauthori[sz]ed/i;
const unknownModel =
  /model.not.found|not find the model|(unknown|invalid|no such) model|model.{0,100}(not found|not exist|not available)|not a valid model|no endpoints found for/i;
const unknownPath = /^The server answered|not found|invalid url|no route|not allowed/i;

/** One sentence with the cause and the cure, for what a first run meets. Others keep their words. */
export function explain(failure: Failure, url: string, options: ModelOptions): string {
  const { status, code = '', message, reason } = failure;
  const { model, apiKey, timeoutMs = usualTimeoutMs } = options;
  const cures = curesOf(options);
  const { host, pathname } = URL.canParse(url) ? new URL(url) : { host: url, pathname: '' };
  const said = `(${inBrackets(message)})`;
  if (code === 'network')
    return `The model at ${host} could not be reached: ${inWords(reason)}; ${cures.address}.`;
  if (code === 'silence') {
    return `Time ran out: the model at ${host} sent nothing for ${timeoutMs / 1000} s; ${cures.timeout}.`;
  }
  if (
    status === 401 ||
    ((status === 400 || status === 403) && aboutKey.test(`${code} ${message}`))
  ) {
    return `The server at ${host} ${apiKey ? 'refused the key' : 'wants a key'} ${said}; ${cures.key}.`;
  }
  // The quirk that turns reasoning off for the sake of tools may itself be refused.
  const mustReason = /reasoning_effort.*\bnone\b/.test(message) && !options.body?.reasoning_effort;
  if (
    status &&
    (message.includes('v1/responses') || mustReason) &&
    !pathname.endsWith('/responses')
  ) {
    return `${model} needs OpenAI's Responses API ${said}; use --provider openai-responses.`;
  }
  const namesModel = status === 404 && /^model\b/i.test(message);
  if (status && !failure.meaning && (namesModel || unknownModel.test(`${code} ${message}`))) {
    return `The server at ${host} has no model "${model}" ${said}; ${cures.model}.`;
  }
  if (status && /not support (tools|function calling)|support tool use/i.test(message)) {
    return `${model} cannot call tools ${said}; ${cures.model}, or use an agent that writes its calls as commands, such as scribe.`;
  }
  if (code === 'html' || ((status === 404 || status === 405) && unknownPath.test(message))) {
    return `The server at ${host} has no API at ${pathname} ${said}; ${cures.address}.`;
  }
  return message;
}
