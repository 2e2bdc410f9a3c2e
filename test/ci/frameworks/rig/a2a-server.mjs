// One scripted agent behind the official A2A servers, at /0.3 and at /1.0.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import * as old from 'a2a-0.3/server';
import * as oldExpress from 'a2a-0.3/server/express';
import { Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from 'a2a-1.0';
import * as current from 'a2a-1.0/server';
import * as currentExpress from 'a2a-1.0/server/express';
import express from 'express';

const dialects = {
  0.3: {
    ...old,
    ...oldExpress,
    part: (part) => ({ kind: 'text' in part ? 'text' : 'data', ...part }),
    state: (name) => name,
    role: 'agent',
    event: (kind, fields) => ({ kind, ...fields }),
  },
  '1.0': {
    ...current,
    ...currentExpress,
    part: (part) => part,
    state: (name) => `TASK_STATE_${name.toUpperCase().replace('-', '_')}`,
    role: 'ROLE_AGENT',
    event: (kind, fields) =>
      ({
        message: () => current.AgentEvent.message(Message.fromJSON(fields)),
        task: () => current.AgentEvent.task(Task.fromJSON(fields)),
        'status-update': () =>
          current.AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON(fields)),
        'artifact-update': () =>
          current.AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(fields)),
      })[kind](),
  },
};

function executorFor({ part, state, role, event }, agent) {
  const cancels = new Map();
  return {
    async execute({ taskId, contextId, userMessage, task }, bus) {
      const prompt = userMessage.parts[0].text ?? userMessage.parts[0].content.value;
      const publish = (kind, fields) => bus.publish(event(kind, { contextId, ...fields }));
      const say = (text) => ({
        kind: 'message',
        messageId: randomUUID(),
        role,
        parts: [part({ text })],
      });
      const status = (name, text) => {
        const fields = { state: state(name), message: text && say(text) };
        publish('status-update', { taskId, status: fields, final: name !== 'working' });
      };
      const write = (artifactId, content, append) =>
        publish('artifact-update', {
          taskId,
          append,
          artifact: { artifactId, parts: [part(content)] },
        });
      agent.contexts.push(contextId);
      if (prompt === 'Hi') {
        publish('message', say('Hello there.'));
        return bus.finished();
      }
      if (!task || role !== 'agent')
        publish('task', { id: taskId, status: { state: state('submitted') } });
      status('working', 'Looking it up');
      if (task) {
        write('booking', { text: `Booked for ${prompt}.` });
        status('completed');
      } else if (prompt === 'Book') status('input-required', 'For how many?');
      else if (prompt === 'Fail') status('failed', 'The model is overloaded.');
      else {
        write('answer', { text: 'First half, ' });
        const isCancelled =
          prompt === 'Slow' &&
          (await new Promise((resolve) => {
            agent.release = () => resolve(false);
            cancels.set(taskId, resolve);
          }));
        if (isCancelled) status('canceled');
        else {
          write('answer', { text: 'second half.' }, true);
          write('figures', { data: { celsius: 18 } });
          status('completed');
        }
      }
      bus.finished();
    },
    async cancelTask(taskId) {
      agent.cancelled++;
      cancels.get(taskId)?.(true);
    },
  };
}

/** Under `/whole` the agents do not stream. `release()` lets a "Slow" task finish. */
export async function startA2a() {
  const agent = { cancelled: 0, contexts: [], release() {} };
  const app = express();
  for (const [version, dialect] of Object.entries(dialects)) {
    for (const streaming of [false, true]) {
      const card = {
        name: 'Scripted',
        protocolVersion: version,
        capabilities: { streaming, extensions: [] },
        supportedInterfaces: [{ url: '', protocolBinding: 'JSONRPC', protocolVersion: version }],
      };
      const { DefaultRequestHandler, InMemoryTaskStore, jsonRpcHandler, UserBuilder } = dialect;
      const requestHandler = new DefaultRequestHandler(
        card,
        new InMemoryTaskStore(),
        executorFor(dialect, agent),
      );
      const handler = jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication });
      app.use(streaming ? `/${version}` : `/whole/${version}`, handler);
    }
  }
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => server.close().closeAllConnections();
  return Object.assign(agent, { url: `http://127.0.0.1:${server.address().port}`, close });
}
