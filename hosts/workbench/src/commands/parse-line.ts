import { splitWord } from './command.js';

/** Folders at the root of a file system, which would otherwise pass for commands. */
const rootFolders =
  /^(bin|boot|dev|etc|home|lib|media|mnt|opt|proc|root|run|sbin|srv|sys|tmp|usr|var|Applications|Library|Users|Volumes)$/;

/** Reads a line as a slash command. A path, such as `/etc/hosts` or `/notes.md`, is not one. */
export function parseLine(text: string): { name: string; args: string } | undefined {
  const [word, args] = splitWord(text);
  const name = /^\/([a-z][\w-]*)$/i.exec(word)?.[1];
  return name && !rootFolders.test(name) ? { name: name.toLowerCase(), args } : undefined;
}
