import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { convertToModelMessages, stepCountIs, streamText, tool, type UIMessage } from 'ai';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';

const { BASE_URL = 'http://127.0.0.1:11434/v1', MODEL = 'qwen3', API_KEY } = process.env;
const provider = createOpenAICompatible({ name: 'model', baseURL: BASE_URL, apiKey: API_KEY });

const weather = tool({
  description: 'The weather in a city',
  inputSchema: z.object({ city: z.string() }),
  execute: ({ city }) => ({ city, celsius: 18, sky: 'Cloudy' }),
});

/** An ordinary AI SDK route. Nothing in it is specific to liveturn. */
export async function chatRoute(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { messages } = (await json(request)) as { messages: UIMessage[] };
  const stopped = new AbortController();
  response.on('close', () => stopped.abort());
  streamText({
    model: provider(MODEL),
    messages: await convertToModelMessages(messages),
    tools: { weather },
    stopWhen: stepCountIs(5),
    abortSignal: stopped.signal,
  }).pipeUIMessageStreamToResponse(response);
}
