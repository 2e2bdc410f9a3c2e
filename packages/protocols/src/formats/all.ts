// Every protocol at once, for `decode`, which reads a synchronous body synchronously.
import type { Detector, Format } from '../decode/format.js';
import { ownFormat, type FormatFunction } from '../decode/mapper.js';
import { a2a } from './a2a/format.js';
import { acp } from './acp/format.js';
import { adk } from './adk/format.js';
import { agUi } from './ag-ui/format.js';
import { aiSdk4 } from './ai-sdk-4/format.js';
import { aiSdk } from './ai-sdk/format.js';
import { anthropic } from './anthropic/format.js';
import { arbiter } from './arbiter/format.js';
import { bedrock } from './bedrock/format.js';
import { claudeCode } from './claude-code/format.js';
import { codex } from './codex/format.js';
import { cohere } from './cohere/format.js';
import { detect } from './detect-more.js';
import { formatNamed, type FormatName } from './detect.js';
import { dify } from './dify/format.js';
import { flowise } from './flowise/format.js';
import { gemini } from './gemini/format.js';
import { json } from './json/format.js';
import { langchain } from './langchain/format.js';
import { langgraph } from './langgraph/format.js';
import { liveturn } from './liveturn/format.js';
import { ollama } from './ollama/format.js';
import { openaiAgents } from './openai-agents/format.js';
import { openaiChat } from './openai-chat/format.js';
import { openaiResponses } from './openai-responses/format.js';
import { pi } from './pi/format.js';
import { text } from './text/format.js';

const formats: Record<FormatName, Format> = {
  anthropic,
  'openai-chat': openaiChat,
  'openai-responses': openaiResponses,
  gemini,
  ollama,
  langgraph,
  langchain,
  'openai-agents': openaiAgents,
  a2a,
  arbiter,
  'ai-sdk': aiSdk,
  'ai-sdk-4': aiSdk4,
  'ag-ui': agUi,
  acp,
  pi,
  'claude-code': claudeCode,
  codex,
  adk,
  bedrock,
  cohere,
  dify,
  flowise,
  liveturn,
  json,
  text,
};

const detector: Detector = {
  claim(value, event) {
    const name = detect(value, event);
    return name && formats[name];
  },
  fallback: text,
};

/** What reads a body, given the `format` option. Throws if that is no format. */
export function formatFor(option?: FormatName | Format | FormatFunction): Format | Detector {
  if (option === undefined) return detector;
  return typeof option === 'string' ? formats[formatNamed(option)] : ownFormat(option);
}
