import type { ServerResponse } from 'node:http';

const STYLE = `
  :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
  main { max-width: 32rem; margin: 20vh auto 0; padding: 0 1.5rem; overflow-wrap: anywhere }
  h1 { font-size: 1.25rem }`;

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

interface Notice {
  status: number;
  title: string;
  detail: string;
  offersSignIn: boolean;
}

/** A page for whoever is not let in to the screen, which loads nothing further. */
export function sendNotice(response: ServerResponse, { status, title, detail, offersSignIn }: Notice): void {
  response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' });
  response.end(`<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<title>${escaped(title)} · Ownerscope</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
<main>
  <h1>${escaped(title)}</h1>
  <p>${escaped(detail)}</p>
  ${offersSignIn ? '<p><a href="/">Sign in to Ownerscope</a></p>' : ''}
</main>
</html>`);
}
