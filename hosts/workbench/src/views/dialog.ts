import { html, render } from 'lit';

interface Question {
  readonly title: string;
  readonly body: unknown;
  readonly confirm: string;
  readonly isDestructive?: boolean;
}

/** Shows a form in a modal dialog. Gives its fields by name, or undefined if it was cancelled. */
export function askUser({
  title,
  body,
  confirm,
  isDestructive,
}: Question): Promise<Record<string, string> | undefined> {
  const dialog = document.body.appendChild(document.createElement('dialog'));
  dialog.ariaLabel = title;
  let fields: Record<string, string> | undefined;
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    fields = Object.fromEntries(new FormData(event.target as HTMLFormElement)) as Record<
      string,
      string
    >;
    dialog.close();
  };
  render(
    html`<form @submit=${submit}>
      <h2>${title}</h2>
      ${body}
      <div class="actions">
        <button class="button" type="button" @click=${() => dialog.close()}>Cancel</button>
        <button class="button ${isDestructive ? 'danger' : 'primary'}">${confirm}</button>
      </div>
    </form>`,
    dialog,
  );
  dialog.showModal();
  dialog.querySelector<HTMLInputElement>('input[autofocus]')?.select();
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(fields);
    });
  });
}
