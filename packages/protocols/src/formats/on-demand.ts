// Every protocol, each loaded when it first answers, so that a page pays for one of them.
import { describeError } from '#core';
import type { Detector, Format } from '../decode/format.js';
import { ownFormat, type FormatFunction } from '../decode/mapper.js';
import { FatalError } from '../limits.js';
import { detect, formatNamed, type FormatName } from './detect.js';
import { text } from './text/format.js';

const loaders: Record<FormatName, () => Promise<Format>> = {
  anthropic: async () => (await import('./anthropic/format.js')).anthropic,
  'openai-chat': async () => (await import('./openai-chat/format.js')).openaiChat,
  'openai-responses': async () => (await import('./openai-responses/format.js')).openaiResponses,
  gemini: async () => (await import('./gemini/format.js')).gemini,
  ollama: async () => (await import('./ollama/format.js')).ollama,
  arbiter: async () => (await import('./arbiter/format.js')).arbiter,
  'ai-sdk': async () => (await import('./ai-sdk/format.js')).aiSdk,
  'ai-sdk-4': async () => (await import('./ai-sdk-4/format.js')).aiSdk4,
  'ag-ui': async () => (await import('./ag-ui/format.js')).agUi,
  acp: async () => (await import('./acp/format.js')).acp,
  pi: async () => (await import('./pi/format.js')).pi,
  'claude-code': async () => (await import('./claude-code/format.js')).claudeCode,
  codex: async () => (await import('./codex/format.js')).codex,
  liveturn: async () => (await import('./liveturn/format.js')).liveturn,
  json: async () => (await import('./json/format.js')).json,
  text: async () => text,
};

const load = (name: FormatName): Promise<Format> =>
  loaders[name]().catch((thrown) => {
    const cause = describeError(thrown).message;
    const message = `The code for the ${name} protocol could not be loaded (${cause}). Reload the page.`;
    throw new FatalError('load', message);
  });

const detector: Detector = {
  claim(data, event) {
    const name = detect(data, event);
    return name && load(name);
  },
  fallback: text,
};

/** Gives a function that loads what the `format` option needs. Throws at once if that is no format. */
export function formatLoader(
  option?: FormatName | Format | FormatFunction,
): () => Promise<Format | Detector> {
  if (typeof option === 'string') {
    const name = formatNamed(option);
    return () => load(name);
  }
  const format = option === undefined ? detector : ownFormat(option);
  return async () => format;
}
