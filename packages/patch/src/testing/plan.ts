import { expect } from 'chai';
import { planPatch, type PlanOptions } from '../index.js';

export type Files = Record<string, string>;

export const reader = (files: Files) => async (path: string) =>
  Object.hasOwn(files, path) ? files[path] : null;

export function withChanges(files: Files, changes) {
  const result = { ...files, ...Object.fromEntries(changes.map((c) => [c.path, c.after])) };
  return Object.fromEntries(Object.entries(result).filter(([, text]) => text !== null)) as Files;
}

/** The files after the patch, which must apply. */
export async function patched(files: Files, patch: string, options?: PlanOptions) {
  const plan = await planPatch(patch, reader(files), options);
  if (!plan.ok) expect.fail(`${plan.message}\n${JSON.stringify(patch)}`);
  return withChanges(files, plan.changes);
}

/** `reason: message` for a patch that must be refused. */
export async function refusal(files: Files, patch: string, options?: PlanOptions) {
  const plan = await planPatch(patch, reader(files), options);
  if (plan.ok) expect.fail(`The patch applied: ${JSON.stringify(plan.changes)}`);
  return `${plan.reason}: ${plan.message}`;
}
