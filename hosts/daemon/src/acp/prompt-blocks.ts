import type { ContentBlock, PromptCapabilities } from '@agentclientprotocol/sdk';
import { textOfFile, type FilePart, type Message } from '#core';

/** The kinds of file that `promptBlocks` can give this agent, or undefined if it takes any. */
export function fileTypesFor({ image, embeddedContext }: PromptCapabilities = {}):
  string[] | undefined {
  return embeddedContext ? undefined : ['text/*', ...(image ? ['image/*'] : [])];
}

function fileBlock(
  { url, mediaType: mimeType, name = 'attachment' }: FilePart,
  can: PromptCapabilities,
): ContentBlock {
  const header = /^data:[^,]*;base64,/.exec(url)?.[0];
  if (!header) return { type: 'resource_link', uri: url, name, mimeType };
  const data = url.slice(header.length);
  if (can.image && mimeType.startsWith('image/')) return { type: 'image', data, mimeType };
  const text = textOfFile(Buffer.from(data, 'base64'));
  if (can.embeddedContext) {
    const uri = `attachment:${encodeURIComponent(name)}`;
    return {
      type: 'resource',
      resource: { uri, mimeType, ...(text === undefined ? { blob: data } : { text }) },
    };
  }
  if (text !== undefined) return { type: 'text', text: `Attached file ${name}:\n\n${text}` };
  throw new Error(`it does not take files like ${name}.`);
}

export function promptBlocks(
  message: Message | undefined,
  can: PromptCapabilities = {},
): ContentBlock[] {
  return (message?.parts ?? []).flatMap((part): ContentBlock[] => {
    if (part.type === 'text') return [{ type: 'text', text: part.text }];
    return part.type === 'file' ? [fileBlock(part, can)] : [];
  });
}
