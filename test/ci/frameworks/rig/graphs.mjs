// LangGraph graphs over the scripted model at MODEL_URL.
import { tool } from '@langchain/core/tools';
import { MessagesAnnotation, StateGraph, interrupt } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { ChatOpenAI } from '@langchain/openai';
import { createAgent, humanInTheLoopMiddleware } from 'langchain';
import { z } from 'zod';

export const model = new ChatOpenAI({
  model: 'scripted',
  apiKey: 'none',
  maxRetries: 0,
  configuration: { baseURL: process.env.MODEL_URL ?? 'http://127.0.0.1:9' },
});

const researcher = new StateGraph(MessagesAnnotation)
  .addNode('read', async ({ messages }) => ({
    messages: [await model.invoke([['system', 'You research.'], ...messages])],
  }))
  .addEdge('__start__', 'read')
  .compile();

const getWeather = tool(
  ({ city }, { writer }) => {
    writer?.({ progress: `Looking up ${city}` });
    if (city === 'Atlantis') throw new Error('No such city.');
    return '18 °C';
  },
  { name: 'get_weather', description: 'Weather', schema: z.object({ city: z.string() }) },
);
const booking = {
  name: 'book_table',
  description: 'Book',
  schema: z.object({ guests: z.number() }),
};
const bookTable = tool(
  ({ guests }) => `answer ${JSON.stringify(interrupt(`Book a table for ${guests}?`))}`,
  booking,
);
const research = tool(
  async ({ topic }) =>
    (await researcher.invoke({ messages: [['user', topic]] })).messages.at(-1).text,
  { name: 'research', description: 'Research', schema: z.object({ topic: z.string() }) },
);
const tools = [getWeather, bookTable, research];

/** A model and its tools, of which one interrupts and one runs a subgraph. */
export const agent = new StateGraph(MessagesAnnotation)
  .addNode('agent', async ({ messages }) => ({
    messages: [await model.bindTools(tools).invoke(messages)],
  }))
  .addNode('tools', new ToolNode(tools))
  .addEdge('__start__', 'agent')
  .addConditionalEdges('agent', toolsCondition)
  .addEdge('tools', 'agent')
  .compile();

/** A subgraph as a node, and then a node that answers. */
export const team = new StateGraph(MessagesAnnotation)
  .addNode('researcher', researcher)
  .addNode('writer', async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
  .addEdge('__start__', 'researcher')
  .addEdge('researcher', 'writer')
  .compile();

/** The whole answer comes from a subgraph. */
export const wrapped = new StateGraph(MessagesAnnotation)
  .addNode('assistant', agent)
  .addEdge('__start__', 'assistant')
  .compile();

/** LangChain's own agent, with its middleware for approvals. */
export const reviewed = createAgent({
  model,
  tools: [tool(({ guests }) => `booked for ${guests}`, booking)],
  middleware: [humanInTheLoopMiddleware({ interruptOn: { book_table: true } })],
}).graph;
