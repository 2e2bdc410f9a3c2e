import { createEngine, type Engine, type Runner } from '#core';
import { until } from '../../../../test/support/until.js';

export { textOf } from '#core/testing/manual-runner.js';

/** Drives an engine as a user would. */
export function chatWith(source: Runner | Engine) {
  const engine = typeof source === 'function' ? createEngine({ runner: source }) : source;
  let count = 0;
  const start = (text: string, more = {}) =>
    engine.dispatch({ type: 'send', prompt: { id: `p${++count}`, text, ...more } });
  const reply = async () => (
    await until(() => !engine.conversation.run),
    engine.conversation.messages.at(-1)!
  );
  return {
    engine,
    start,
    reply,
    send: async (text: string, more = {}) => (await start(text, more), reply()),
    stop: () => engine.dispatch({ type: 'stop' }),
    async answer(answer) {
      const ask = await until(() => engine.conversation.asks[0]);
      await engine.dispatch({ type: 'answer', askId: ask.id, answer });
      return ask;
    },
  };
}

export const partsOf = (message, type: string) =>
  (message?.parts ?? []).filter((part) => part.type === type);

/** Calls a tool outside any run. */
export async function callTool(tool, input, context = {}) {
  const idle = { signal: new AbortController().signal, callId: 'call', print() {}, emit() {} };
  return tool.run(await tool.parse(input), { ...idle, ...context });
}
