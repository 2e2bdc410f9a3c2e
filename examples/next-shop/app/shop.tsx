'use client';
import { useAgentContext, useAgentTool } from 'liveturn/react';
import Link from 'next/link';
import { createContext, useState, type ReactNode } from 'react';
import { products } from './products';

export const AddToCart = createContext<(id: string) => unknown>(() => {});

export function Shop({ children }: { children: ReactNode }) {
  const [cart, setCart] = useState<typeof products>([]);
  function add(id: unknown) {
    const product = products.find((product) => product.id === id);
    if (!product) throw new Error(`There is no product "${id}".`);
    setCart([...cart, product]);
    return `Added ${product.name}.`;
  }
  useAgentContext({ description: 'The cart', value: cart });
  useAgentTool({
    name: 'addToCart',
    description: 'Puts one product in the cart.',
    parameters: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
    run: ({ id }) => add(id),
  });
  return (
    <main className="container" style={{ paddingInline: '1.5rem' }}>
      <nav style={{ alignItems: 'baseline', marginBlock: '1.5rem' }}>
        <h1>
          <Link href="/" className="contrast" style={{ textDecoration: 'none' }}>
            Larder
          </Link>
        </h1>
        <output>{`Cart: ${cart.length} · €${cart.reduce((sum, { price }) => sum + price, 0)}`}</output>
      </nav>
      <AddToCart value={add}>{children}</AddToCart>
    </main>
  );
}
