<script>
  import { createSession } from 'liveturn';
  import 'liveturn/define';
  import { httpRunner } from 'liveturn/sources';
  import { onDestroy } from 'svelte';

  const session = createSession({ runner: httpRunner('/api/chat') });
  onDestroy(() => session.close());
</script>

<p>{$session.conversation.messages.length} messages</p>
<agent-chat {session} placeholder="Ask from Svelte"></agent-chat>
