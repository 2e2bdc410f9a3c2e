// What the tests use inside the page.
import { StrictMode, createElement } from 'react';
import { flushSync } from 'react-dom';
import { createRoot, type Root } from 'react-dom/client';
import { Subject } from 'rxjs';
import { createSession, type AgentEvent, type Session } from '#core';

export { createContext, createElement as h, createRef, useContext, useState } from 'react';
export { useChat } from '@ai-sdk/react';
export { lastAssistantMessageIsCompleteWithToolCalls } from 'ai';
export { hydrateRoot } from 'react-dom/client';
export { createSession };
export * from '../index.js';

export const sessions: Session[] = [];
export const output = new Subject<AgentEvent>();
export const connections = () => sessions.map(({ state }) => state.connection);

export function open() {
  sessions.push(createSession({ runner: () => output }));
  return sessions.at(-1)!;
}

let root: Root | undefined;

export function show(view) {
  root ??= createRoot(document.body.appendChild(document.createElement('div')));
  flushSync(() => root!.render(createElement(StrictMode, null, view)));
}
