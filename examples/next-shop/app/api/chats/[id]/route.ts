import { sql } from '../../db';

export async function GET(_: Request, { params }: RouteContext<'/api/chats/[id]'>) {
  return new Response(
    sql('select saved from chats where id = ?', (await params).id)[0]?.saved ?? 'null',
  );
}

export async function PUT(request: Request, { params }: RouteContext<'/api/chats/[id]'>) {
  const saved = await request.json();
  const row = [(await params).id, saved.title, saved.updatedAt, saved.activity];
  return Response.json(sql('replace into chats values (?,?,?,?,?)', ...row, JSON.stringify(saved)));
}

export async function DELETE(_: Request, { params }: RouteContext<'/api/chats/[id]'>) {
  return Response.json(sql('delete from chats where id = ?', (await params).id));
}
