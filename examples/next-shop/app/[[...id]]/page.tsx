'use client';
import Link from 'next/link';
import { use } from 'react';
import { drawings, products } from '../products';
import { AddToCart } from '../shop';

export default function Page({ params }: PageProps<'/[[...id]]'>) {
  const [add, only] = [use(AddToCart), use(params).id?.[0]];
  const cards = products
    .filter(({ id }) => !only || id === only)
    .map(({ id, name, price }) => (
      <article key={id} style={{ textAlign: 'center' }}>
        <svg viewBox="0 0 24 24" width="160" fill="none" stroke="var(--pico-primary)">
          <path d={drawings[id]} strokeWidth="0.6" strokeLinecap="round" strokeLinejoin="round" />
        </svg>
        <p>
          <Link href={`/${id}`}>{name}</Link>
        </p>
        <button onClick={() => add(id)}>Add for €{price}</button>
      </article>
    ));
  return <div className="grid">{cards}</div>;
}
