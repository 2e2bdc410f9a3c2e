// The bundler turns these imports into the page's stylesheet.
declare module '*.css';
declare module 'tailwind:*';
