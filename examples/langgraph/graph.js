// A trip planner with a tool, a subgraph and an interrupt. Nothing here knows of the page.
import { tool } from '@langchain/core/tools';
import {
  MemorySaver,
  MessagesAnnotation,
  START,
  StateGraph,
  interrupt,
} from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { ChatOpenAI } from '@langchain/openai';
import { z } from 'zod';

const model = new ChatOpenAI({
  model: process.env.MODEL ?? 'qwen3',
  apiKey: process.env.API_KEY ?? 'none',
  configuration: { baseURL: process.env.BASE_URL ?? 'http://127.0.0.1:11434/v1' },
});

const researcher = new StateGraph(MessagesAnnotation)
  .addNode('read', async ({ messages }) => ({
    messages: [await model.invoke([['system', 'You research.'], ...messages])],
  }))
  .addEdge(START, 'read')
  .compile();

const tools = [
  tool(() => '18 °C', {
    name: 'get_weather',
    description: 'Gives the temperature in a city. This demo always says 18 °C.',
    schema: z.object({ city: z.string() }),
  }),
  tool(
    async ({ topic }) => {
      const { messages } = await researcher.invoke({ messages: [['user', topic]] });
      return messages.at(-1).text;
    },
    {
      name: 'research',
      description: 'Has a researcher look into a topic.',
      schema: z.object({ topic: z.string() }),
    },
  ),
  tool(
    ({ guests }) => (interrupt(`Book a table for ${guests}?`) ? 'Booked.' : 'The user said no.'),
    {
      name: 'book_table',
      description: 'Books a table at a restaurant.',
      schema: z.object({ guests: z.number() }),
    },
  ),
];

/** A model refuses a call with no result, which is what a Stop at the interrupt leaves behind. */
function withoutStoppedCalls(messages) {
  const answered = new Set(messages.map((message) => message.tool_call_id));
  return messages.filter(({ tool_calls: calls = [] }) => calls.every(({ id }) => answered.has(id)));
}

export const graph = new StateGraph(MessagesAnnotation)
  .addNode('agent', async ({ messages }) => ({
    messages: [await model.bindTools(tools).invoke(withoutStoppedCalls(messages))],
  }))
  .addNode('tools', new ToolNode(tools))
  .addEdge(START, 'agent')
  .addConditionalEdges('agent', toolsCondition)
  .addEdge('tools', 'agent')
  .compile({ checkpointer: new MemorySaver() });
