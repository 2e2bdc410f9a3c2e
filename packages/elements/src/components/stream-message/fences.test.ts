import { expect } from 'chai';
import { registerFenceRenderer, type Fence } from '#markdown/dom/fence-renderers.js';
import { bodyOf, end, feed, live, select, streamed, textsOf, whole } from './testing/messages.js';

const patch = '--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-old\n+new\n';

describe('stream-message fences', () => {
  it('turns a diff into a panel without showing it as code first', async () => {
    const message = await streamed(
      `\`\`\`Diff\n${patch}\`\`\``,
      [1],
      (partial) => expect(select(partial, 'code-block')).to.be.empty,
    );
    const panel = bodyOf(message).querySelector('diff-panel');
    expect(panel).to.include({ patch, streaming: false, incomplete: false });
  });

  it('marks a panel whose fence never closed', async () => {
    const message = await live(`\`\`\`patch\n${patch}`);
    const panel = bodyOf(message).querySelector('diff-panel');
    expect(panel).to.include({ streaming: true, incomplete: false });
    await end(message);
    expect(panel).to.include({ patch, streaming: false, incomplete: true });
  });

  it('gives a code block exactly the code, and never lets it drop back to plain', async () => {
    const code = 'const a = 1;\n\n\tb();  \n';
    let wasHighlighted = false;
    const message = await streamed(
      `- \`\`\`js x\n${code.replace(/^/gm, '  ')}\n  \`\`\``,
      [1],
      (partial) => {
        const isHighlighted = select(partial, '.keyword').length > 0;
        expect(isHighlighted || !wasHighlighted).to.equal(true);
        wasHighlighted = isHighlighted;
      },
    );
    expect(wasHighlighted).to.equal(true);
    expect(bodyOf(message).querySelector('code-block')).to.include({ code, language: 'js' });
  });

  it('passes fold-code on, also when it changes', async () => {
    const message = await whole('```\na\n```');
    const block = bodyOf(message).querySelector('code-block')!;
    expect(block.fold).to.equal(8);
    message.setAttribute('fold-code', '0');
    await message.updateComplete;
    expect(block.fold).to.equal(0);
  });

  describe("with an application's renderer", () => {
    let unregister = () => {};
    afterEach(() => unregister());

    it('mounts it in the light DOM, and updates and disposes of it', async () => {
      const calls: (Fence | string)[] = [];
      unregister = registerFenceRenderer('Chart', (container) => {
        container.textContent = 'drawn';
        return { update: (fence) => void calls.push(fence), dispose: () => calls.push('disposed') };
      });
      const message = await live('```chart\na');
      await feed(message, '\nb\n```\n\nmore text', [2, 5, 1, 1]);
      expect(bodyOf(message).querySelector('slot')!.assignedElements()).to.eql([
        message.firstChild,
      ]);
      expect(message.textContent).to.equal('drawn');

      message.text = 'gone';
      await message.updateComplete;
      expect(calls).to.eql([
        { code: 'a', streaming: true },
        { code: 'a\nb', streaming: true },
        { code: 'a\nb', streaming: false },
        'disposed',
      ]);
      expect(message.children).to.be.empty;
    });

    it('disposes of it when the message leaves the page, and mounts it again on return', async () => {
      let mounted = 0;
      unregister = registerFenceRenderer('chart', (container) => {
        mounted++;
        return { update: ({ code }) => void container.append(code), dispose: () => mounted-- };
      });
      const message = await whole('```chart\na\n```');
      message.remove();
      expect(mounted).to.equal(0);
      document.body.append(message);
      expect([mounted, message.textContent]).to.eql([1, 'a']);
    });

    it('shows the code instead if it fails', async () => {
      const { error } = console;
      const reported = new Promise((resolve) => (console.error = resolve));
      unregister = registerFenceRenderer('chart', () => ({
        update: () => Promise.reject(new Error('bad chart')),
      }));
      const message = await whole('```chart\na\n```\nafter');
      await reported;
      console.error = error;
      await message.updateComplete;
      expect(textsOf(message, 'pre, p')).to.eql(['a', 'after']);
    });
  });
});
