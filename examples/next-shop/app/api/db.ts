import Database from 'libsql';

const db = new Database('shop.db');
db.exec(`pragma busy_timeout = 5000;
  create table if not exists chats (id text primary key, title, updatedAt int, activity, saved);
  create table if not exists files (id text primary key, type, base64);
  create table if not exists replies (id text primary key, chat, model, rating, comment)`);

export const sql = (text: string, ...values: unknown[]) =>
  db.prepare(text).all(values.map((value) => (value == null ? null : String(value)))) as Record<
    string,
    string
  >[];

export const fileAt = (url: string) => sql('select * from files where id = ?', url.slice(-36))[0];
