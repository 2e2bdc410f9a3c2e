import { byOutcome, fence, outputOf, type Beat, type Scenario } from './script.js';
import { tour } from './tour.js';

const markdown = `# Markdown, as it streams

Text can be **bold**, *slanted*, ~~struck out~~ or \`code\`, and a price like $5 stays a price.[^1]

> Half-written syntax never flashes, and text that you select stays selected.

- [x] Lists and task lists
  - nested ones too
- [ ] 日本語の**強調**も、وكذلك النص العربي

| People | Share of $10.00 | Spare cents |
| ---: | ---: | ---: |
| 3 | $3.33 | 1 |
| 7 | $1.42 | 6 |

Each of $n$ people pays

$$s_i = \\left\\lfloor \\frac{c}{n} \\right\\rfloor + [\\,i < c \\bmod n\\,]$$

${fence(
  'python',
  `from dataclasses import dataclass


@dataclass(frozen=True)
class Bill:
    """A bill in whole cents.

    Long code folds after eight lines.
    """

    cents: int

    def split(self, people: int) -> list[int]:
        share, spare = divmod(self.cents, people)
        return [share + (i < spare) for i in range(people)]`,
)}

[^1]: Footnotes work too.`;

function chapter(number: number): string {
  const people = number + 1;
  const shares = `${Math.floor(10_000 / people)} cents each, with ${10_000 % people} to spare`;
  return `### ${people} people\n\nA bill of $100.00 between ${people} people comes to **${shares}**. The spare cents go to the first in line, so that nobody pays more than one cent above anybody else.`;
}

const reference = 'https://developer.mozilla.org/docs/Web/JavaScript/Reference/Global_Objects';

const planSteps = ['Find where cents are divided', 'Read the tests', 'Report'];
const planAt = (current: number): Beat => ({
  call: 'plan',
  input: {
    entries: planSteps.map((text, index) => ({
      text,
      status: index < current ? 'done' : index === current ? 'in-progress' : 'pending',
    })),
  },
});

/** Tasks that other scenarios or the workbench hand out. */
export const errands = {
  source: {
    prompt: 'Describe the source files',
    steps: [
      () => [
        { think: 'A search shows every export at once.' },
        { call: 'search', input: { query: 'export function' } },
      ],
      (stage) => [
        { say: `The source exports these:\n\n${fence('text', outputOf(stage, 'search') ?? '')}` },
      ],
    ],
  },
  tests: {
    prompt: 'Describe the tests',
    steps: [
      () => [{ call: 'read', input: { path: 'test/bill.test.js' } }],
      (stage) => [
        {
          say: `There are ${outputOf(stage, 'read')?.match(/^test\(/gm)?.length ?? 0} tests, all in one file.`,
        },
      ],
    ],
  },
  patrol: {
    prompt: 'Count the files',
    steps: [
      () => [{ call: 'list', input: {} }],
      (stage) => [
        { say: `The project has ${outputOf(stage, 'list')?.split('\n').length ?? 0} files.` },
      ],
    ],
  },
  /** The workbench offers this tool, and draws its card. */
  card: {
    prompt: 'Answer in a card',
    steps: [
      () => [
        { say: 'How much shall I tip?' },
        { call: 'pick_tip', input: { percents: [10, 15, 20] } },
      ],
      (stage) => {
        const percent = outputOf(stage, 'pick_tip');
        return [
          { say: percent ? `A tip of **${percent}%** it is.` : 'This page has no such card.' },
        ];
      },
    ],
  },
} satisfies Record<string, Scenario>;

/** All that an agent does when it has to write its calls as text. */
export const commandLines: Scenario = {
  prompt: 'Write calls as text',
  steps: [
    () => [
      {
        say: `As this agent, the scripted demo has no native tools and writes its calls as lines. One in a fence is only an example:\n\n${fence('text', '/read package.json')}\n\nThis one runs:\n\n/read README.md\n`,
      },
    ],
    () => [
      {
        say: 'The line became a tool row. Type `/verbose on` to see it as written, and `/agent assistant` to go back.',
      },
    ],
  ],
};

export const scenarios: readonly Scenario[] = [
  tour,
  { prompt: 'Show rich markdown', steps: [() => [{ say: markdown }]] },
  {
    prompt: 'Edit a file',
    needs: ['edit', 'write'],
    steps: [
      () => [{ call: 'read', input: { path: 'src/format.js' } }],
      (stage) => {
        const [from, to] = outputOf(stage, 'read')?.includes("'EUR'")
          ? ['EUR', 'USD']
          : ['USD', 'EUR'];
        const input = {
          path: 'src/format.js',
          old_text: `currency = '${from}'`,
          new_text: `currency = '${to}'`,
        };
        return [{ say: `I will make ${to} the default currency.` }, { call: 'edit', input }];
      },
      (stage) =>
        byOutcome(stage, {
          done: 'The file is changed. `/diff undo` takes it back.',
          denied: 'You rejected it, so the file is as it was.',
          failed: 'The edit did not go through. Its row says why.',
        }),
    ],
  },
  {
    prompt: 'Cite your sources',
    steps: [
      () => [
        {
          say: 'Count money in **whole cents**. JavaScript holds every number as a binary fraction, so `0.1 + 0.2` is not `0.3`.',
        },
        { cite: { title: 'Number', url: `${reference}/Number` } },
        { say: ' Whole numbers are exact up to 2⁵³ − 1, which is far more than any bill.' },
        { cite: { title: 'Number.MAX_SAFE_INTEGER', url: `${reference}/Number/MAX_SAFE_INTEGER` } },
        { say: '\n\nPoint at a number, or tab to it, to see its source.' },
      ],
    ],
  },
  {
    prompt: 'Run the tests',
    needs: ['exec'],
    steps: [
      () => [
        { say: 'A command needs your approval first.' },
        { call: 'exec', input: { command: 'node --test --test-reporter=spec' } },
      ],
      (stage) =>
        byOutcome(stage, {
          done: 'All tests pass.',
          denied: 'You said no, so nothing ran.',
          failed: 'A test fails, because `split` loses a cent. The tour offers a patch for that.',
        }),
    ],
  },
  {
    prompt: 'Fetch a page',
    needs: ['fetch'],
    steps: [
      () => [
        { say: 'This makes a real request, if you allow it.' },
        { call: 'fetch', input: { url: 'https://example.com/' } },
      ],
      (stage) =>
        byOutcome(stage, {
          done: 'The page is in the row above.',
          denied: 'You said no, so no request was made.',
          failed: 'The request failed. Its row says why.',
        }),
    ],
  },
  {
    prompt: 'Send out sub-agents',
    needs: ['agent'],
    steps: [
      () => [
        { say: 'Two sub-agents will look at once. Stop reaches them too.' },
        { call: 'agent', input: { task: errands.source.prompt } },
        { call: 'agent', input: { task: errands.tests.prompt } },
      ],
      () => [{ say: 'Both have reported. Open a row to see all that its agent did.' }],
    ],
  },
  {
    prompt: 'Follow a plan',
    needs: ['plan'],
    steps: [
      () => [planAt(0), { call: 'search', input: { query: 'cents /' } }],
      () => [planAt(1), { call: 'read', input: { path: 'test/bill.test.js' } }],
      () => [planAt(3)],
      () => [{ say: 'Cents are divided in `split` and in `format`, and only `split` has a test.' }],
    ],
  },
  {
    prompt: 'Ask me with a form',
    needs: ['ask_user'],
    steps: [
      () => [
        {
          call: 'ask_user',
          input: {
            question: 'Which bill shall I split?',
            fields: [
              { name: 'amount', type: 'number' },
              { name: 'people', type: 'choices', options: ['Ana', 'Ben', 'Chie', 'Dara'] },
              { name: 'tip', label: 'Add a tip of 10%', type: 'boolean' },
            ],
          },
        },
      ],
      (stage) => {
        const answer = outputOf(stage, 'ask_user');
        if (!answer) return [{ say: 'You declined, so there is nothing to split.' }];
        const { amount, people, tip } = JSON.parse(answer);
        const share = (amount * (tip ? 1.1 : 1)) / people.length;
        return [{ say: `That is **${share.toFixed(2)}** each for ${people.join(', ')}.` }];
      },
    ],
  },
  {
    prompt: 'Remember something',
    needs: ['mem'],
    steps: [
      () => [
        {
          call: 'mem',
          input: { action: 'replace', text: 'In tally, all amounts are whole cents.' },
        },
      ],
      () => [
        {
          say: 'It is in my scratchpad, which outlasts this session and a restart. `/mem` shows it.',
        },
      ],
    ],
  },
  {
    prompt: 'Steer me as I work',
    steps: [
      ...Array.from({ length: 12 }, (_, index) => (): Beat[] => [
        {
          say:
            index === 0
              ? 'I have twelve rounds to go. Send a message, and press **Send now** on it.'
              : `This is round ${index + 1}. Nothing is cancelled when you cut in: I read your message as soon as this step is over.`,
        },
        { call: 'search', input: { query: 'cents' } },
      ]),
      () => [{ say: 'Nobody cut in, so I did all twelve.' }],
    ],
  },
  {
    prompt: 'Write at length',
    steps: [
      () => [
        {
          say: 'This goes on for a while. Scroll up, queue another message, or press **Stop**.\n\n',
        },
        { say: Array.from({ length: 150 }, (_, index) => chapter(index + 1)).join('\n\n') },
      ],
    ],
  },
  {
    prompt: 'Fail halfway',
    steps: [
      () => [
        { say: 'When a model fails in mid-sentence, what it wrote stays, and' },
        { fail: 'The demo failed on purpose. It will again if you retry.' },
      ],
    ],
  },
  {
    prompt: 'Overflow the context',
    steps: [
      ({ isCompacted, hasHistory }) => {
        if (isCompacted)
          return [
            {
              say: 'I claimed that the prompt was too long, so the history was summarised and I was asked again.',
            },
          ];
        if (hasHistory) return [{ fail: 'The prompt is too long.' }];
        return [{ say: 'There is no history to summarise yet. Ask me again.' }];
      },
    ],
  },
];

/** What only the workbench can do: its card, and its commands. */
export const suggestedCommands = [
  errands.card.prompt,
  `/loop assistant ${errands.patrol.prompt}`,
  '/agent scribe',
  '/help',
];
