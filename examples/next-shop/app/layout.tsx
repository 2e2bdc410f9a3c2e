import '@picocss/pico/css/pico.blue.min.css';
import 'liveturn/preload.css';
import { Assistant } from './assistant';
import { Shop } from './shop';

export const metadata = { title: 'Larder' };

export default function Layout({ children }: LayoutProps<'/'>) {
  return (
    <html lang="en" style={{ fontSize: '100%' }}>
      <body>
        <Shop>{children}</Shop>
        <Assistant />
      </body>
    </html>
  );
}
