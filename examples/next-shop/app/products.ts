export const products = [
  { id: 'teapot', name: 'Stoneware teapot', price: 38 },
  { id: 'honey', name: 'Heather honey', price: 9 },
  { id: 'loaf', name: 'Sourdough loaf', price: 6 },
];

export const drawings: Record<string, string> = {
  teapot: 'M6 9h11l1 5a6 5 0 0 1-13 0zM9 9c0-3 5-3 5 0M17.3 10.5c5-1 5 6 .3 5M5.5 12L2 9l3 6',
  honey: 'M8 4h8v3H8zM8 7l-2 3v8q0 2 2 2h8q2 0 2-2v-8l-2-3M12 11l2.2 1.3v2.4L12 16l-2.2-1.3v-2.4z',
  loaf: 'M3 16c0-12 18-12 18 0q0 2-2 2H5q-2 0-2-2M8 10l1.5 3M11.5 9.5l1.5 3M15 10l1.5 3',
};
