import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { StreamMessage } from '#elements';
import '#elements/mermaid';
import { run } from './code/origins.js';
import { drawProgressFences, sendInBursts, typeOut } from './setups/application.js';
import { endedReply } from './support/ended-reply.js';
import { patch, source } from './support/samples.js';
import { say } from './support/script.js';

type Args = Pick<StreamMessage, 'text' | 'streaming' | 'foldCode'>;
type Story = StoryObj<Args>;

const fence = (language: string, code: string): string =>
  `\`\`\`${language}\n${code.trimEnd()}\n\`\`\``;

const tour = `## Why the total was a cent too high

Each line was **rounded before the sum**, so the errors added up[^1]. The fault is in \`total()\`, and ~~two callers~~ one caller depends on it. See [the rounding rules](#rounding), or press <kbd>Ctrl</kbd> <kbd>K</kbd>.

${fence('ts', source)}

1. Add up the exact amounts.
2. Round once, at the end:
   - half a cent rounds *up*
   - a refund rounds the same way

- [x] Fix \`total()\`
- [ ] Tell the shop

| Cart | Before | After |
| --- | ---: | ---: |
| 3 lines of $3.35, 10% off | 9.06 | 9.05 |
| 1 line of $20.00, 10% off | 18.00 | 18.00 |

> Money is counted in whole cents, and rounded only where it is shown.

${fence('diff', patch)}

<details>
<summary>Test output</summary>

All **3** tests pass.

</details>

![Errors by cart size](http://127.0.0.1/errors.png)

---

[^1]: By up to half a cent for each line.`;

const maths = `A $20 fee on $n$ items with discount \\(d\\) comes to

$$
\\begin{aligned} T &= 20 + \\sum_{i=1}^{n} p_i (1 - d) \\\\ e &\\le \\frac{n}{2} \\end{aligned}
$$

so the error $e$ grows with $\\sqrt{n}$ on average.`;

const alerts = `> [!NOTE]
> Prices are kept in whole cents.

> [!WARNING]
> A refund is rounded the same way as a sale.`;

const flowchart = `flowchart LR
  Cart --> Sum[Add the lines]
  Sum --> Round[Round once]`;

const scripts = `**第一步：**备份配置文件，大约需要 2~4 分钟。

\`npm test\` يشغّل **كل الاختبارات** الآن.

- افتح الملف
- احفظ التغييرات`;

const rows = Array.from(
  { length: 120 },
  (_, row) =>
    `| \`order-${row + 1}\` | ${(row * 37) % 1000} | ${'Paid in full. '.repeat(1 + (row % 4))}|`,
);

export default {
  title: 'Elements/stream-message',
  component: 'stream-message',
  parameters: { controls: { include: ['text', 'streaming', 'foldCode'] } },
  args: { text: tour, streaming: false, foldCode: 8 },
  render: ({ text, streaming, foldCode }) =>
    html`<stream-message
      .text=${text}
      .streaming=${streaming}
      .foldCode=${foldCode}
    ></stream-message>`,
} satisfies Meta<Args>;

export const Finished: Story = {};

export const Streaming: Story = {
  parameters: { controls: { disable: true } },
  render: () => html`<stream-message ${run(typeOut, tour)}></stream-message>`,
};

/** Both get the same bursts of text. The second evens them out. */
export const Smooth: Story = {
  parameters: { controls: { disable: true } },
  render: () => {
    const text = 'Each line was **rounded before the sum**, so the errors added up. '.repeat(8);
    return html`<stream-message ${run(sendInBursts, text)}></stream-message>
      <hr />
      <stream-message smooth ${run(sendInBursts, text)}></stream-message>`;
  },
};

export const HalfWritten: Story = {
  args: { streaming: true, text: 'Always **call `close()` last, as [the guide](http://127.0' },
};

const cutShort = `The total is **rounded too early**:\n\n\`\`\`ts\n${source.slice(0, 70)}`;

/** When `streaming` is turned off, the text stays as far as it got. The message around it says why. */
export const Stopped = endedReply(say(cutShort), 'interrupted');
export const Failed = endedReply(say(cutShort), 'failed');

export const Maths: Story = { args: { text: maths } };
export const Alerts: Story = { args: { text: alerts } };
export const Diagram: Story = { args: { text: fence('mermaid', flowchart) } };
export const OtherScripts: Story = { args: { text: scripts } };
export const LongTable: Story = {
  args: { text: ['| Order | Cents | Note |', '| --- | ---: | --- |', ...rows].join('\n') },
};

export const CustomFence: Story = {
  args: { text: `The upload so far:\n\n${fence('progress', '0.7')}` },
  render: ({ text, streaming, foldCode }) =>
    html`<stream-message
      .text=${text}
      .streaming=${streaming}
      .foldCode=${foldCode}
      ${run(drawProgressFences)}
    ></stream-message>`,
};

/** Point at a mark, or tab to it, to see its source. */
export const Citations: Story = {
  parameters: { controls: { disable: true } },
  render: () => {
    const claim = 'Round **once**, at the end.';
    const rules = { url: 'https://example.com/rounding', title: 'The rounding rules' };
    const excerpt = 'Half a cent rounds up, in a refund too.';
    return html`<stream-message
        .text=${`${claim} Otherwise the errors add up.`}
        .citations=${[{ ...rules, excerpt, offset: claim.length }]}
      ></stream-message>
      <stream-message
        text="A model can also number its sources itself [1]."
        .citations=${[rules]}
      ></stream-message>`;
  },
};
