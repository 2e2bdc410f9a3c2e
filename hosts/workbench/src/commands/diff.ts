import type { Patch } from '#core';
import { PatchReview } from '#elements';
import { splitWord, type WorkbenchCommand } from './command.js';

const usage = '[apply|undo] [N]';

const isPending = ({ status }: Patch): boolean => status === 'pending';
const isApplied = ({ status }: Patch): boolean => status.endsWith('applied');

export const diffCommand: WorkbenchCommand = {
  name: 'diff',
  usage,
  description: 'Review the pending patches, apply one at once, or undo one',
  async run(args, { pane }) {
    const { session } = pane;
    const { conversation, capabilities } = session.state;
    if (!capabilities.patches) throw new Error('This host cannot apply patches.');
    const [word, rest] = splitWord(args.toLowerCase());
    const verb = word === 'apply' || word === 'undo' ? word : undefined;
    const patch = choose(conversation.patches, verb, verb ? rest : args.trim());
    const name = `Patch #${patch.number}`;

    if (verb !== 'undo' && isApplied(patch)) throw new Error(`${name} is applied already.`);
    if (verb === undefined) {
      pane.show(undefined);
      PatchReview.open(session, patch.id);
    } else {
      await session.dispatch({ type: `patch.${verb}`, patchId: patch.id });
      pane.show({ title: `${name} was ${verb === 'apply' ? 'applied' : 'undone'}.` });
    }
  },
};

/** The patch with this number. Without one, the oldest that is pending, or the newest to undo. */
function choose(patches: readonly Patch[], verb: string | undefined, text: string): Patch {
  const [, digits] = /^#?(\d+)$/.exec(text) ?? [];
  if (text && !digits) throw new Error(`Use: /diff ${usage}`);
  const [patch, problem] = digits
    ? [patches.find(({ number }) => number === Number(digits)), `There is no patch #${digits}.`]
    : verb === 'undo'
      ? [patches.findLast(isApplied), 'No patch has been applied.']
      : [patches.find(isPending), 'No patch is pending.'];
  if (!patch) throw new Error(problem);
  return patch;
}
