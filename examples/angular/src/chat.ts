import { AsyncPipe } from '@angular/common';
import { CUSTOM_ELEMENTS_SCHEMA, Component, type OnDestroy } from '@angular/core';
import { createSession } from 'liveturn';
import 'liveturn/define';
import { httpRunner } from 'liveturn/sources';

@Component({
  selector: 'app-chat',
  imports: [AsyncPipe],
  schemas: [CUSTOM_ELEMENTS_SCHEMA],
  template: `
    <agent-chat [session]="session" placeholder="Ask from Angular">
      <span slot="header-end">
        {{ (session | async)?.conversation?.messages?.length }} messages
      </span>
    </agent-chat>
  `,
})
export class Chat implements OnDestroy {
  readonly session = createSession({ runner: httpRunner('/api/chat') });

  ngOnDestroy(): void {
    this.session.close();
  }
}
