// Who a visitor is and what they may open, as the application's own functions say.
import { createHash } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { inspect } from 'node:util';
import { CommandError } from '#core';

export interface AccessOptions<User> {
  /**
   * Says who sent a request or opened a socket. Nothing, or false, turns them away. It is asked
   * again, with the same request, for as long as a socket or a stream stays open.
   */
  authenticate?(
    request: IncomingMessage,
  ): User | undefined | null | false | Promise<User | undefined | null | false>;
  /** Says whether a user may open or create a session. By default, every user may. */
  authorize?(user: User, sessionId: string, action: 'open' | 'create'): boolean | Promise<boolean>;
  /**
   * The lasting name that a user's notes, command ids and limits are kept under. By default it is
   * the user if that is a string or a number, or else its `id` or `sub`, or a digest of all of it.
   */
  identify?(user: User): string;
}

/** One admitted visitor's rights, which may change while they are connected. */
export interface Access {
  /** Absent where visitors cannot be told apart, as when all hold one token. */
  readonly userId?: string;
  /** Absent if they may do everything. */
  may?(sessionId: string, action: 'open' | 'create'): Promise<boolean>;
  /** Absent if their admission cannot end. */
  isSignedIn?(): Promise<boolean>;
}

const patienceMs = 5000;

/** Events and frames wait for these answers, so one that never comes must be a failure. */
async function inTime<Answer>(answer: Answer | Promise<Answer>): Promise<Answer> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    const message = `The application did not say within ${patienceMs / 1000} s who is let in.`;
    timer = setTimeout(() => reject(new CommandError('unavailable', message)), patienceMs);
  });
  return Promise.race([answer, late]).finally(() => clearTimeout(timer));
}

const isUser = <User>(user: User | undefined | null | false): user is User =>
  user !== undefined && user !== null && user !== false && user !== '';

function usualId(user: unknown): string | undefined {
  if (user === true) return undefined;
  const { id, sub } = Object(user) as { id?: unknown; sub?: unknown };
  const name = [user, id, sub].find((value) => /^(string|number|bigint)$/.test(typeof value));
  if (isUser(name)) return String(name);
  const whole = inspect(user, { depth: 8, sorted: true });
  return createHash('sha256').update(whole).digest('base64url');
}

/** The rights of whoever sent a request, or undefined for a stranger. */
export async function accessOf<User>(
  request: IncomingMessage,
  hasToken: () => boolean,
  { authenticate, authorize, identify }: AccessOptions<User>,
): Promise<Access | undefined> {
  const admitted = authenticate ? await authenticate(request) : (hasToken() as User | false);
  if (!isUser(admitted)) return undefined;
  let user: User = admitted;
  return {
    userId: authenticate && (identify ?? usualId)(user),
    may: authorize && (async (id, action) => (await inTime(authorize(user, id, action))) === true),
    isSignedIn:
      authenticate &&
      (async () => {
        const current = await inTime(authenticate(request));
        // What `authorize` reads from the user, such as roles, may have changed.
        if (isUser(current)) user = current;
        return isUser(current);
      }),
  };
}
