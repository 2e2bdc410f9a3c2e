// An ACP agent's errors in words for the user: what it said, and how to log in when that is the cause.
import * as acp from '@agentclientprotocol/sdk';
import { describeError } from '#core';

const authRequired = -32000;

/** By `agentInfo.name`. The agents list their ways to log in, but do not say what to type. */
const logins = new Map([
  [
    'gemini-cli',
    'Run "npx @google/gemini-cli" in a terminal and log in, or start liveturn with GEMINI_API_KEY set.',
  ],
  [
    '@agentclientprotocol/codex-acp',
    'Run "npx @openai/codex login" in a terminal; with --with-api-key it reads a key from its input.',
  ],
]);

/** Gemini CLI passes on its provider's whole error body as the message. */
function unwrapped(message: string): string {
  try {
    const inner: unknown = JSON.parse(message).error.message;
    return typeof inner === 'string' ? inner : message;
  } catch {
    return message;
  }
}

/** What the agent said of a failed request, as a sentence. */
export function reasonOf(error: unknown): string {
  const { message } = describeError(error);
  const { details } = Object(error instanceof acp.RequestError && error.data);
  const parts = typeof details === 'string' ? [message, details] : [message];
  // The protocol's stock messages add nothing to the details.
  if (parts.length > 1 && /^(Internal error|Invalid params)$/.test(message)) parts.shift();
  return parts.map((part) => unwrapped(part).replace(/[.!?]?\s*$/, '.')).join(' ');
}

/** Google answers a wrong key with status 400, and Gemini CLI uses the status as its code. */
export const needsLogin = (error: unknown): boolean =>
  error instanceof acp.RequestError &&
  ([authRequired, 401].includes(error.code) ||
    (error.code === 400 && /API key/i.test(error.message)));

/** How to log in. Undefined for an agent that is not known here. */
export const knownLogin = (agent: acp.InitializeResponse | undefined): string | undefined =>
  logins.get(agent?.agentInfo?.name ?? '');

/** The ways to log in that the agent itself lists. */
export function listedLogins(agent: acp.InitializeResponse | undefined): string {
  const ways = (agent?.authMethods ?? []).map(({ name, description }) =>
    (description ?? name).replace(/\.$/, ''),
  );
  const offered = ways.length > 0 ? ` It offers: ${ways.join('; ')}.` : '';
  return `Log in with its own command line, in a terminal.${offered}`;
}
