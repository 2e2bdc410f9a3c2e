import { fileAt, sql } from '../../db';

// Only kinds of picture that cannot hold a script, under a name that is made here.
export async function POST(request: Request) {
  const [type, size] = ['content-type', 'content-length'].map((name) => request.headers.get(name));
  if (!/^image\/(png|jpeg|webp|gif)$/.test(type ?? '') || !size || +size > 5e6)
    return new Response('Send a PNG, JPEG, WebP or GIF picture of up to 5 MB.', { status: 400 });
  const [id, bytes] = [crypto.randomUUID(), await request.arrayBuffer()];
  sql('insert into files values (?, ?, ?)', id, type, Buffer.from(bytes).toString('base64'));
  return new Response(`/api/files/${id}`);
}

export function GET({ url }: Request) {
  const file = fileAt(url);
  if (!file) return new Response('There is no such file.', { status: 404 });
  const headers = { 'content-type': file.type, 'x-content-type-options': 'nosniff' };
  return new Response(Buffer.from(file.base64, 'base64'), { headers });
}
