import type { Format } from '../../decode/format.js';
import { langgraph } from '../langgraph/format.js';

/**
 * LangChain's `astream_events` and its message chunks. They share LangGraph's decoder, since a
 * graph's stream can hold run events, and a run's events can hold a graph's stream.
 */
export const langchain = { ...langgraph, name: 'langchain' } as const satisfies Format;
