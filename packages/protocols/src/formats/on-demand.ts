// Every protocol, each loaded when it first answers, so that a page pays for one of them.
import { describeError } from '#core';
import type { Detector, Format } from '../decode/format.js';
import { ownFormat, type FormatFunction } from '../decode/mapper.js';
import { object } from '../json.js';
import { FatalError } from '../limits.js';
import {
  detectCommon,
  formatNamed,
  isSettled,
  type CommonName,
  type FormatName,
} from './detect.js';

const loaders: Record<CommonName, () => Promise<Format>> = {
  anthropic: async () => (await import('./anthropic/format.js')).anthropic,
  'openai-chat': async () => (await import('./openai-chat/format.js')).openaiChat,
  'openai-responses': async () => (await import('./openai-responses/format.js')).openaiResponses,
  gemini: async () => (await import('./gemini/format.js')).gemini,
  ollama: async () => (await import('./ollama/format.js')).ollama,
  'ai-sdk': async () => (await import('./ai-sdk/format.js')).aiSdk,
  'ai-sdk-4': async () => (await import('./ai-sdk-4/format.js')).aiSdk4,
  'ag-ui': async () => (await import('./ag-ui/format.js')).agUi,
  liveturn: async () => (await import('./liveturn/format.js')).liveturn,
  json: async () => (await import('./json/format.js')).json,
  text: async () => (await import('./text/format.js')).text,
};

/** As much of `text` as a body with no framing needs, and the `start` that the detector waits past. */
const rawText: Format = {
  name: 'text',
  prefersText: true,
  createDecoder: (output) => ({
    read: () => true,
    readText: (text) => output.delta('text', text),
    end: (isClean) => isClean && output.reach('over'),
  }),
};

/** The tests and loaders of all the other protocols. */
const loadMore = (): Promise<typeof import('./on-demand-more.js')> => import('./on-demand-more.js');

const orExplain = <T>(loading: Promise<T>, subject: string): Promise<T> =>
  loading.catch((thrown) => {
    const cause = describeError(thrown).message;
    const message = `The code for ${subject} could not be loaded (${cause}). Reload the page.`;
    throw new FatalError('load', message);
  });

const isCommon = (name: FormatName): name is CommonName => name in loaders;

const load = (name: FormatName): Promise<Format> =>
  orExplain(
    isCommon(name) ? loaders[name]() : loadMore().then((more) => more.loaders[name]()),
    `the ${name} protocol`,
  );

async function loadFullDetector(): Promise<Detector> {
  const { detect, text } = await loadMore();
  return {
    claim(value, event) {
      const name = detect(value, event);
      return name && load(name);
    },
    fallback: text,
  };
}

const detector: Detector = {
  claim(value) {
    const name = detectCommon(value);
    if (isSettled(name)) return load(name);
    // The AI SDK opens with this, and its next event settles the matter.
    if (!name && object(value).type === 'start') return undefined;
    return orExplain(loadFullDetector(), 'the protocols');
  },
  fallback: rawText,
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
