// What is too large for the daemon's socket travels over HTTP: commands up, stored values down.
import { CommandError, parseReference, storedValueOf, type ReadOptions } from '#core';
import { object, parseJson } from '#protocols';
import type { DaemonAddress } from './address.js';

/** A route, with all that the socket shows to be let in. Cookies go too. */
function routeOf(
  { http, socket, token }: DaemonAddress,
  path: string,
): [URL, Record<string, string>] {
  return [
    new URL(path + socket.search, http),
    token === undefined ? {} : { authorization: `Bearer ${token}` },
  ];
}

export const sessionPath = (id: string): string => `sessions/${encodeURIComponent(id)}`;

/** A response's status, and the daemon's own account of a failure if it has one. */
export interface Answer {
  readonly status: number;
  readonly error?: { readonly code: string; readonly message: string };
}

function answerOf(status: number, body: string): Answer {
  const { code, message } = object(object(parseJson(body)).error);
  const isFailure = typeof code === 'string' && typeof message === 'string';
  return { status, error: isFailure ? { code, message } : undefined };
}

/** Posts JSON. The status is 0 if no response came. */
export async function upload(
  address: DaemonAddress,
  path: string,
  body: Uint8Array<ArrayBuffer>,
  { signal, onProgress }: Required<ReadOptions>,
): Promise<Answer> {
  const [url, credentials] = routeOf(address, path);
  const headers = { ...credentials, 'content-type': 'application/json' };
  // Only XMLHttpRequest tells how far an upload has come, and only browsers have it.
  if (typeof XMLHttpRequest === 'undefined') {
    return fetch(url, { method: 'POST', headers, body, signal })
      .then(async (response) => answerOf(response.status, await response.text()))
      .catch(() => ({ status: 0 }));
  }
  const request = new XMLHttpRequest();
  request.open('POST', url);
  request.withCredentials = true;
  for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
  request.upload.onprogress = ({ loaded }) => onProgress(loaded / body.length);
  signal.addEventListener('abort', () => request.abort());
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(new Blob([body]));
  });
  return answerOf(request.status, request.responseText);
}

/** Fetches what a reference of this session stands for. A transfer that breaks goes on from where it was. */
export async function download(
  address: DaemonAddress,
  sessionId: string,
  given: string,
  { signal, onProgress }: ReadOptions = {},
): Promise<unknown> {
  const reference = parseReference(given);
  if (!reference) throw new CommandError('invalid', 'That is not a reference to a stored file.');
  const [url, credentials] = routeOf(address, `${sessionPath(sessionId)}/files/${reference.hash}`);
  // Not `content-length`, which a proxy that compresses would change or drop.
  const expected = reference.length * (reference.header ? 0.75 : 1);
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let arrived = 0;

  async function fetchRest(): Promise<void> {
    const headers = arrived > 0 ? { ...credentials, range: `bytes=${arrived}-` } : credentials;
    const response = await fetch(url, { headers, signal, credentials: 'include' });
    if (!response.ok) {
      const { status, error } = answerOf(response.status, await response.text());
      throw new CommandError(
        error?.code ?? 'failed',
        error?.message ?? `The daemon answered ${status}.`,
      );
    }
    if (response.status !== 206) chunks.length = arrived = 0;
    const write = (chunk: Uint8Array<ArrayBuffer>): void => {
      chunks.push(chunk);
      arrived += chunk.length;
      onProgress?.(Math.min(1, arrived / expected));
    };
    await response.body?.pipeTo(new WritableStream({ write }));
  }

  for (;;) {
    const before = arrived;
    try {
      await fetchRest();
      break;
    } catch (error) {
      if (error instanceof CommandError || signal?.aborted) throw error;
      if (arrived <= before)
        throw new CommandError('offline', `The daemon at ${url.host} cannot be reached.`);
    }
  }
  return storedValueOf(reference, new Uint8Array(await new Blob(chunks).arrayBuffer()));
}
