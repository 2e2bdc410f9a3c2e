import { sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';
import { NEVER } from 'rxjs';
import { createSession } from '#core';
import { openChat } from '../../testing/chat.js';
import { one, painted, textOf, until } from '../../testing/dom.js';

describe('a draft', () => {
  it('stays with its session, as does a file that is still being uploaded', async () => {
    const { chat, session, field } = await openChat();
    let finish;
    chat.upload = () => new Promise((resolve) => (finish = resolve));
    await painted();
    const files = new DataTransfer();
    files.items.add(new File(['Size 42'], 'note.txt', { type: 'text/plain' }));
    Object.assign(one(chat, '[type=file]'), { files: files.files }).dispatchEvent(
      new Event('change'),
    );
    await sendKeys({ type: 'First' });

    chat.session = createSession({ runner: () => NEVER });
    await painted();
    finish({ url: '/note.txt' });
    await sendKeys({ type: 'Second' });
    expect(field.value).to.equal('Second');
    expect(textOf(chat)).to.not.include('note.txt');

    chat.session = session;
    await until(() => field.value === 'First');
    await sendKeys({ press: 'Enter' });
    const { parts } = await until(() => session.state.conversation.messages[0]);
    expect(parts.map((part) => part.name ?? part.text)).to.have.members(['note.txt', 'First']);
  });
});
