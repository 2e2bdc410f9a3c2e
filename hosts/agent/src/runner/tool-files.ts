// Lets the model see the images that tools return. Not every API takes an image in a tool's result,
// but all take one from the user, so each follows its step's results as a message of the user's.
import type { AgentEvent, Attachment, Message, Part } from '#core';

/** The event by which a tool shows a file to the user and, if it is an image, to the model too. */
export const toolFile = (file: Attachment, callId: string): AgentEvent => ({
  type: 'file',
  ...file,
  native: { liveturn: { resultOf: callId } },
});

const isToolImage = (part: Part): boolean =>
  part.type === 'file' &&
  part.native?.liveturn?.resultOf !== undefined &&
  /^image\//i.test(part.mediaType);

const label: Part = {
  type: 'text',
  id: 'label',
  text: '[The images that the tools above returned. They are not from the user.]',
};

/** Whether a message of the user's is one that `withToolImages` made. */
export const holdsToolImages = ({ parts }: Message): boolean => parts[0] === label;

function split(message: Message): Message[] {
  const pieces: Message[] = [];
  let [parts, images]: [Part[], Part[]] = [[], []];
  const endStep = (): void => {
    if (images.length === 0) return;
    // A refused file is remembered by these ids, which must not change once the reply is stored.
    const id = String(images[0]?.native?.liveturn?.resultOf);
    const files = images.map((image, index) => ({ ...image, id: String(index) }));
    pieces.push(
      { ...message, parts },
      { id, parentId: null, role: 'user', parts: [label, ...files] },
    );
    [parts, images] = [[], []];
  };
  for (const part of message.parts) {
    if (part.type === 'step') endStep();
    (isToolImage(part) ? images : parts).push(part);
  }
  endStep();
  return [...pieces, { ...message, parts }];
}

/** Cuts each reply after the steps whose tools returned images. Its last piece may be empty. */
export const withToolImages = (messages: readonly Message[]): Message[] =>
  messages.flatMap((message) => (message.parts.some(isToolImage) ? split(message) : message));
