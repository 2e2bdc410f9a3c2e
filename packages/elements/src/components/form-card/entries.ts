// Keeps what has been entered in a session's form for as long as the tab lives, so that neither a
// reload nor a visit to another chat empties it.
import type { FormAsk } from '#core';
import { recall, remember } from '../../browser-storage.js';
import type { Control } from './controls.js';

const keyOf = (sessionId: string): string => `form:${sessionId}`;

/** Some hosts use an ask's id again, so the schema is part of what tells a form. */
const identityOf = ({ id, schema }: FormAsk): string => JSON.stringify([id, schema]);

const isChoice = (control: Control): control is HTMLInputElement =>
  control.type === 'checkbox' || control.type === 'radio';

export function keepEntries(sessionId: string, ask: FormAsk, controls: readonly Control[]): void {
  const values = controls.map((control) => (isChoice(control) ? control.checked : control.value));
  void remember('sessionStorage', keyOf(sessionId), [identityOf(ask), ...values]);
}

export function restoreEntries(
  sessionId: string,
  ask: FormAsk,
  controls: readonly Control[],
): void {
  const [identity, ...values] = [recall('sessionStorage', keyOf(sessionId))].flat();
  if (identity !== identityOf(ask)) return;
  for (const [index, control] of controls.entries()) {
    if (isChoice(control)) control.checked = values[index] === true;
    else control.value = String(values[index] ?? '');
  }
}

export const forgetEntries = (sessionId: string): void =>
  void remember('sessionStorage', keyOf(sessionId), undefined);
