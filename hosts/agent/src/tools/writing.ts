import * as v from 'valibot';
import type { FileChange, ReviewingEngine, Workspace } from '#patch';
import { withKeysRestored } from '../secrets.js';
import { plainText, readExisting } from './reading.js';
import { ToolDenied, defineTool, textField, type Tool, type ToolContext } from './tool.js';

const path = textField('The file, relative to the workspace.');

/** `write`, `edit` and `apply_patch`. Each change becomes a patch, which the user reviews and can undo. */
export function writingTools(
  workspace: Workspace,
  review: Pick<ReviewingEngine, 'propose'>,
  secrets: readonly string[],
): Tool[] {
  async function propose(change: FileChange | string, context: ToolContext): Promise<string> {
    const { patch, message } = await review.propose(change, context);
    if (patch.status === 'rejected') throw new ToolDenied(message);
    if (patch.status === 'failed') throw new Error(message);
    return message;
  }

  return [
    defineTool(v.object({ path, content: textField('The whole new content.') }), {
      name: 'write',
      kind: 'edit',
      beginsLater: true,
      description: 'Creates a file or replaces all of it, once the user accepts the change.',
      command: {
        usage: '/write PATH\nTHE WHOLE CONTENT\n/endwrite',
        toInput: (path, body) => ({ path, content: body ? `${body}\n` : body }),
      },
      async run({ path, content }, context) {
        const before = await workspace.read(path);
        const after = withKeysRestored(content, plainText(before ?? ''), secrets);
        return propose({ path, before, after }, context);
      },
    }),
    defineTool(
      v.object({
        path,
        old_text: v.pipe(textField('The exact text to replace. It must occur once.'), v.nonEmpty()),
        new_text: textField('What takes its place.'),
        all: v.optional(v.pipe(v.boolean(), v.description('Replace every occurrence.'))),
      }),
      {
        name: 'edit',
        kind: 'edit',
        beginsLater: true,
        description: 'Replaces a piece of a file, once the user accepts the change.',
        async run({ path, old_text, new_text, all }, context) {
          const before = await readExisting(workspace, path);
          const text = plainText(before);
          const restored = (piece: string): string =>
            withKeysRestored(plainText(piece), text, secrets);
          const pieces = text.split(restored(old_text));
          if (pieces.length === 1) throw new Error(`old_text does not occur in ${path}.`);
          if (pieces.length > 2 && !all) {
            throw new Error(
              `old_text occurs ${pieces.length - 1} times in ${path}. Give more of it, or set "all".`,
            );
          }
          return propose({ path, before, after: pieces.join(restored(new_text)) }, context);
        },
      },
    ),
    defineTool(v.object({ input: textField('The whole patch.') }), {
      name: 'apply_patch',
      kind: 'edit',
      beginsLater: true,
      description:
        'Changes several files at once, once the user accepts. The patch is a unified diff, or lies ' +
        'between "*** Begin Patch" and "*** End Patch". Each hunk must match in one place only.',
      run: ({ input }, context) => propose(input, context),
    }),
  ];
}
