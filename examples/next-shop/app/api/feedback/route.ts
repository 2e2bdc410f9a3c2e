import { sql } from '../db';

export async function POST(request: Request) {
  const { messageId, rating, comment } = await request.json();
  sql('update replies set rating = ?, comment = ? where id = ?', rating, comment, messageId);
  return new Response(null, { status: 204 });
}
