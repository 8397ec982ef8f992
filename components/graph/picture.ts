import { themeColour } from './edge-styles';
import { embeddedFonts } from './embedded-fonts';
import type { Rect } from './geometry';

const SCALE = 2;
const MAX_SIDE = 8000;
/** A picture has all of it, at its own size. */
const OF_THE_SCREEN = ['content-visibility', 'zoom'];

/** This part of an element, on a clear ground. */
export async function rasterise(
  element: HTMLElement,
  area: Rect,
): Promise<{ cards: HTMLCanvasElement; scale: number }> {
  const { toCanvas } = await import('html-to-image');
  const scale = Math.min(SCALE, MAX_SIDE / Math.max(area.width, area.height));
  const cards = await toCanvas(element, {
    width: area.width,
    height: area.height,
    pixelRatio: scale,
    // html-to-image rounds `font-size` down and keeps the widths, which opens gaps in names. CSS ignores the case.
    includeStyleProperties: Array.from(getComputedStyle(element), (name) =>
      name === 'font-size' ? 'FONT-SIZE' : name,
    ).filter((name) => !OF_THE_SCREEN.includes(name)),
    fontEmbedCSS: await embeddedFonts(),
    style: { transform: `translate(${-area.x}px, ${-area.y}px)` },
  });
  return { cards, scale };
}

/** The cards on the theme's ground, over whatever `drawUnder` draws. */
export function pngOf(
  themed: HTMLElement,
  cards: HTMLCanvasElement,
  drawUnder?: (context: OffscreenCanvasRenderingContext2D) => void,
): Promise<Blob> {
  const picture = new OffscreenCanvas(cards.width, cards.height);
  const context = picture.getContext('2d');
  if (!context) throw new Error('This browser cannot draw the picture.');
  context.fillStyle = themeColour(themed, 'canvas');
  context.fillRect(0, 0, picture.width, picture.height);
  drawUnder?.(context);
  context.drawImage(cards, 0, 0);
  return picture.convertToBlob();
}
