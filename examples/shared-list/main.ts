import { html, render, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { createId, createSession } from 'liveturn';
import 'liveturn/define';
import { httpRunner } from 'liveturn/sources';

type Item = { id: string; text: string; done: boolean };

const session = createSession({
  runner: httpRunner({ url: '/api/agent', backend: 'ag-ui' }),
  info: { state: { items: [] }, suggestions: ['flour, eggs, sugar, butter, apples'] },
});

const items = (): Item[] => (session.state.conversation.info.state as { items: Item[] }).items;
const setItems = (next: Item[]): Promise<void> => session.setState({ items: next });

function row({ id, text, done }: Item): TemplateResult {
  const tick = (): unknown =>
    setItems(items().map((item) => (item.id === id ? { ...item, done: !done } : item)));
  return html`<li>
    <label><input type="checkbox" .checked=${done} @change=${tick} /> ${text}</label>
  </li>`;
}

document.querySelector('agent-chat')!.session = session;
session.subscribe(() =>
  render(
    repeat(items(), ({ id }) => id, row),
    document.querySelector('ul')!,
  ),
);

const form = document.querySelector('form')!;
form.onsubmit = (event) => {
  event.preventDefault();
  void setItems([
    ...items(),
    { id: createId(), text: form.querySelector('input')!.value, done: false },
  ]);
  form.reset();
};
