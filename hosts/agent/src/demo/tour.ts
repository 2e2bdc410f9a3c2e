import { createPatch } from '#patch';
import { fence, outputOf, type Beat, type Scenario, type Stage } from './script.js';

const fixes: Readonly<Record<string, readonly (readonly [string, string])[]>> = {
  'src/bill.js': [
    [
      'return cents + (cents * percent) / 100;',
      'return cents + Math.round((cents * percent) / 100);',
    ],
    [
      '  return Array(people).fill(share);',
      '  const spare = cents % people;\n' +
        '  return Array.from({ length: people }, (_, i) => share + (i < spare ? 1 : 0));',
    ],
  ],
  'README.md': [['Shares are rounded down.', 'Spare cents go to the first people, one each.']],
};

/** Made from what the tools really read, so that it applies however the files stand. */
async function fixingPatch(stage: Stage): Promise<string> {
  const patches = Object.entries(fixes).map(([path, replacements]) => {
    const before = outputOf(stage, 'read', path) ?? '';
    const after = replacements.reduce((text, [old, fixed]) => text.replace(old, fixed), before);
    return createPatch({ path, before, after });
  });
  return (await Promise.all(patches)).join('');
}

const findings = `## Where the cents go

Two functions in \`src/bill.js\` mishandle **whole cents**:

| Call | Gives | Should give |
| --- | --- | --- |
| \`split(1000, 3)\` | 333, 333, 333 | 334, 333, 333 |
| \`withTip(999, 15)\` | 1148.85 | 1149 |

Whatever the bill, the shares must add up to it:

${fence('js', `const shares = split(1000, 3);\nconsole.log(shares.reduce((sum, share) => sum + share)); // 999`)}

This patch fixes both. You can apply it, leave out a hunk, and undo it afterwards.`;

async function conclude(stage: Stage): Promise<Beat[]> {
  const patch = await fixingPatch(stage);
  if (patch) return [{ say: `${findings}\n\n${fence('diff', patch)}` }];
  const before = outputOf(stage, 'read', 'README.md') ?? null;
  const after = `${before ?? ''}\nChecked: the shares add up to the bill.\n`;
  const note = await createPatch({ path: 'README.md', before, after });
  const text =
    '## Nothing left to fix\n\nThe rounding faults in `src/bill.js` are **gone**. This patch says so in the README.';
  return [{ say: `${text}\n\n${fence('diff', note)}` }];
}

export const tour: Scenario = {
  prompt: 'Take the tour',
  steps: [
    () => [
      {
        think:
          'The sample project splits a bill, and money code tends to go wrong at **rounding**. ' +
          'I should read it before I claim anything:\n\n1. the arithmetic in `src/bill.js`\n2. what the README promises',
      },
      {
        say:
          'I am a **scripted demo**, not a real model, so I cannot answer freely. All around me is real, ' +
          'though: the tools, the storage and the Stop button. Let me look at a scratch copy of a small project.',
      },
      { call: 'read', input: { path: 'src/bill.js' } },
      { call: 'read', input: { path: 'README.md' } },
    ],
    conclude,
  ],
};
