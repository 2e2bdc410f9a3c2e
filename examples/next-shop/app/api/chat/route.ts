import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { convertToModelMessages, jsonSchema, streamText, type ToolSet } from 'ai';
import { contextAsText } from 'liveturn/sources';
import { products } from '../../products';
import { fileAt, sql } from '../db';

const { BASE_URL = 'http://127.0.0.1:11434/v1', MODEL = 'qwen3', API_KEY } = process.env;
const provider = createOpenAICompatible({ name: 'model', baseURL: BASE_URL, apiKey: API_KEY });

export async function POST(request: Request) {
  const { id: chat, messages, context = [], tools: offered = [] } = await request.json();
  // A follow-up after a tool goes on with the same reply.
  const id = messages.at(-1).role === 'assistant' ? messages.at(-1).id : crypto.randomUUID();
  sql('insert or ignore into replies (id, chat, model) values (?, ?, ?)', id, chat, MODEL);
  // The model gets the bytes of our own files, and no address that a browser has sent.
  const files = messages.flatMap(({ parts }) => parts).filter(({ type }) => type === 'file');
  for (const file of files) file.url = fileAt(file.url)?.base64;
  if (files.some(({ url }) => !url)) return new Response('A picture is missing.', { status: 400 });
  const prompt = messages.findLast(({ role }) => role === 'user');
  prompt.parts.unshift({ type: 'text', text: contextAsText(context) });
  const tools: ToolSet = {};
  for (const { name, description, parameters } of offered)
    tools[name] = { description, inputSchema: jsonSchema(parameters) };
  return streamText({
    model: provider(MODEL),
    system: `You help in a shop. Link a product as [name](/id). ${JSON.stringify(products)}`,
    messages: await convertToModelMessages(messages.filter(({ role }) => role !== 'system')),
    tools,
    abortSignal: request.signal,
  }).toUIMessageStreamResponse({ generateMessageId: () => id });
}
