import type { Format } from '../decode/format.js';
import { acp } from './acp/format.js';
import { agUi } from './ag-ui/format.js';
import { aiSdk4 } from './ai-sdk-4/format.js';
import { aiSdk } from './ai-sdk/format.js';
import { anthropic } from './anthropic/format.js';
import { arbiter } from './arbiter/format.js';
import { claudeCode } from './claude-code/format.js';
import { codex } from './codex/format.js';
import { gemini } from './gemini/format.js';
import { json } from './json/format.js';
import { liveturn } from './liveturn/format.js';
import { ollama } from './ollama/format.js';
import { openaiChat } from './openai-chat/format.js';
import { openaiResponses } from './openai-responses/format.js';
import { pi } from './pi/format.js';
import { text } from './text/format.js';

/** In the order in which they are tried. */
const formats = [
  anthropic,
  openaiChat,
  openaiResponses,
  gemini,
  ollama,
  arbiter,
  aiSdk,
  aiSdk4,
  agUi,
  acp,
  pi,
  claudeCode,
  codex,
  liveturn,
  json,
  text,
] as const;

export type FormatName = (typeof formats)[number]['name'];

/** The named format, or all of them to choose from. */
export function formatsFor(name: string | undefined): readonly Format[] {
  if (name === undefined) return formats;
  const named = formats.filter((format) => format.name === name.toLowerCase());
  if (named.length > 0) return named;
  const names = formats.map((format) => format.name).join(', ');
  throw new TypeError(`There is no format "${name}". The formats are ${names}.`);
}
