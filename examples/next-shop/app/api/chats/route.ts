import { sql } from '../db';

export function GET({ url }: Request) {
  const { search = '', limit = 100, offset = 0 } = Object.fromEntries(new URL(url).searchParams);
  const query = `select id, title, updatedAt, activity from chats
    where instr(lower(coalesce(title, '')), lower(?)) order by updatedAt desc limit ? offset ?`;
  return Response.json(sql(query, search, limit, offset));
}
